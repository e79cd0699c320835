-- Every operation on one shard of the model, so that each is one atomic step.
--
-- KEYS[1] is a hash that names the live generation and any draft, and holds each one's bookmark (in the field
-- "checkpoint"), position and watermark. Redis loses or rolls back a hash as a whole, so a watermark is never seen
-- with a bookmark from before it.
-- KEYS[2], in a cluster, is a key of the same slot that never exists. While a slot moves, both nodes refuse a command
-- that names several keys unless they have them all. So the script never runs on a part of a shard, where it could
-- move the bookmark past a record that is on the other node.
-- ARGV is the operation, a draft's name or '' for the live generation, and the operation's own arguments.
--
-- A record is "REVISION FOLLOWED THROUGH AS_OF STATE". It holds every event of its link up to the position THROUGH,
-- and was current at the time AS_OF. FOLLOWED is 1 if it also holds every event up to the bookmark. The projection
-- will then apply each later one to it, so it stays as current as the bookmark and the watermark.
-- Positions and times are decimal with a fixed width, so they compare as text.

local meta, operation, draft = KEYS[1], ARGV[1], ARGV[2]
local live = redis.call('HGET', meta, 'live') or 'first'
local generation = live
if operation == 'begin' then
  local earlier = redis.call('HGET', meta, 'draft') or ''
  redis.call('HDEL', meta, earlier .. ':checkpoint', earlier .. ':position')
  redis.call('HSET', meta, 'draft', draft)
end
if draft ~= '' then
  if redis.call('HGET', meta, 'draft') ~= draft then return false end
  generation = draft
end

local function field(name) return redis.call('HGET', meta, generation .. ':' .. name) or '' end
local function key(code) return meta .. ':' .. generation .. ':' .. code end
local function later(a, b) return a > b and a or b end

-- clock_name tells this run of this server from any other, whose clock may differ. It is '' if INFO is forbidden.
local function clock_name()
  local info = redis.pcall('INFO', 'server')
  return type(info) == 'string' and string.match(info, 'run_id:(%x+)') or ''
end

-- put stores a record unless that would take its revision back.
local function put(code, revision, followed, through, as_of, state, ttl)
  local held = redis.call('MGET', key(code))[1] or ''
  local held_revision, held_followed, held_through, held_as_of = string.match(held, '^(%d+) ([01]) (%d+) (%d+) ')
  if held_revision and tonumber(held_revision) > tonumber(revision) then return end
  if held_revision == revision then
    -- The two are the same state, so whatever is known of either is true of both.
    followed = later(followed, held_followed)
    through = later(through, held_through)
    as_of = later(as_of, held_as_of)
  end
  redis.call('SET', key(code), table.concat({revision, followed, through, as_of, state}, ' '), 'EX', ttl)
end

if operation == 'read' then -- NAME_THE_CLOCK CODE...
  local now = redis.call('TIME')
  local reply = {
    string.format('%s%06d', now[1], now[2]), field('checkpoint'), field('position'), field('watermark'), field('halted'),
    ARGV[3] == 'true' and clock_name() or '', field('clock')
  }
  for i = 4, #ARGV do reply[#reply + 1] = redis.call('MGET', key(ARGV[i]))[1] or '' end
  return reply
elseif operation == 'offer' then -- CODE REVISION THROUGH AS_OF STATE TTL
  -- If the projection has passed THROUGH, it may have passed an event that this state lacks, and will not go back.
  local followed = field('position') <= ARGV[5] and '1' or '0'
  put(ARGV[3], ARGV[4], followed, ARGV[5], ARGV[6], ARGV[7], ARGV[8])
elseif operation == 'apply' then -- FROM TO POSITION (CODE REVISION STATE TTL)...
  if field('checkpoint') ~= ARGV[3] then return false end
  for i = 6, #ARGV, 4 do put(ARGV[i], ARGV[i + 1], '1', '0', '0', ARGV[i + 2], ARGV[i + 3]) end
  redis.call('HSET', meta, generation .. ':checkpoint', ARGV[4], generation .. ':position', ARGV[5])
elseif operation == 'markCurrent' then -- BOOKMARK AS_OF CLOCK
  if field('checkpoint') == ARGV[3] then
    redis.call('HSET', meta, generation .. ':watermark', ARGV[4], generation .. ':clock', ARGV[5])
  end
elseif operation == 'halt' then -- REASON
  redis.call('HSET', meta, generation .. ':halted', ARGV[3])
elseif operation == 'switch' then -- BOOKMARK
  if field('checkpoint') ~= ARGV[3] then return false end
  redis.call('HSET', meta, 'live', draft)
  redis.call('HDEL', meta, 'draft')
  for _, name in ipairs({'checkpoint', 'position', 'watermark', 'clock', 'halted'}) do
    redis.call('HDEL', meta, live .. ':' .. name)
  end
end
return {}
