-- wrk's requests. Arguments: kind, links, the first code's number, the step between codes, user agent.
-- There is no response(), which would make wrk the limit: statuses are checked from totals.
local floor, ceil, exp, random = math.floor, math.ceil, math.exp, math.random
local digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
local space, euler, prebuilt = 62 ^ 7, 0.5772156649, 10000
local referrers = { "", "https://www.google.com/", "https://t.co/", "https://news.example.org/item?id=4711" }

local function digit(number, unit) return digits:byte(floor(number / unit) % 62 + 1) end

local function spell(n)
  return string.char(digit(n, 1), digit(n, 62), digit(n, 62 ^ 2), digit(n, 62 ^ 3), digit(n, 62 ^ 4), digit(n, 62 ^ 5), digit(n, 62 ^ 6))
end

local kinds = {}

-- Ranks are drawn as they are needed, by inverting the harmonic sum, so every link can come up.
function kinds.zipf(links, number, step, endings)
  local numbers, built = {}, {}
  for rank = 1, links do
    numbers[rank], number = number, (number + step) % space
  end
  for rank = 1, math.min(links, prebuilt) do
    for _, ending in ipairs(endings) do built[#built + 1] = "GET /" .. spell(numbers[rank]) .. ending end
  end
  local harmonic, variants = math.log(links + 0.5) + euler, #endings
  return function()
    local rank, variant = math.min(links, ceil(exp(random() * harmonic - euler) - 0.5)), random(variants)
    return built[(rank - 1) * variants + variant] or "GET /" .. spell(numbers[rank]) .. endings[variant]
  end
end

-- Each of 10,000 browsers has a build number of its own, and they are equally common.
function kinds.agents(links, number, step, endings)
  local visit, built = kinds.zipf(links, number, step, endings), {}
  for i = 1, 100000 do
    built[i] = visit():gsub("Chrome/131%.0%.0%.0", ("Chrome/131.0.%d.0"):format(i % 10000))
  end
  return function() return built[random(#built)] end
end

function kinds.mixed(links, number, step, endings)
  local visit, percent = kinds.zipf(links, number, step, endings), tonumber(os.getenv("BENCH_API_PERCENT"))
  local ending = " HTTP/1.1\r\nHost: " .. wrk.headers.Host .. "\r\nAuthorization: Bearer " .. os.getenv("BENCH_KEY") .. "\r\n\r\n"
  return function()
    if random(100) > percent then return visit() end
    return "GET /api/v1/links/" .. visit():sub(6, 12) .. ending
  end
end

function kinds.missing(_, number, step, endings)
  return function()
    number = (number + step) % space
    return "GET /" .. spell(number) .. endings[1]
  end
end

local function creates(keyed)
  local head = "POST /api/v1/links HTTP/1.1\r\nHost: " .. wrk.headers.Host .. "\r\nAuthorization: Bearer " ..
    os.getenv("BENCH_KEY") .. "\r\nContent-Type: application/json\r\n"
  return function()
    local n = random(9999999)
    local body = ('{"url":"https://www.site-%04d.example.com/articles/%07d?utm_source=newsletter","title":"Article %d"}'):format(n % 3000, n, n)
    local key = keyed and ("Idempotency-Key: %08x-%08x-%08x\r\n"):format(random(2 ^ 30), random(2 ^ 30), random(2 ^ 30)) or ""
    return head .. key .. "Content-Length: " .. #body .. "\r\n\r\n" .. body
  end
end

function kinds.create() return creates(false) end
function kinds.keyed() return creates(true) end

local draw

function init(args)
  math.randomseed(tonumber(os.getenv("BENCH_SEED")))
  local endings, headers = {}, ""
  for name, value in pairs(wrk.headers) do headers = headers .. name .. ": " .. value .. "\r\n" end
  for i, referrer in ipairs(referrers) do
    endings[i] = " HTTP/1.1\r\n" .. headers .. "User-Agent: " .. args[5] .. "\r\nAccept: text/html\r\n" ..
      (referrer == "" and "" or "Referer: " .. referrer .. "\r\n") .. "\r\n"
  end
  draw = kinds[args[1]](tonumber(args[2]), tonumber(args[3]), tonumber(args[4]), endings)
end

function request() return draw() end

function done(summary, latency)
  local e = summary.errors
  print(("result: %d %d %d %d %d %d"):format(summary.requests, summary.duration, latency:percentile(50), latency:percentile(99),
    e.status, e.connect + e.read + e.write + e.timeout))
end
