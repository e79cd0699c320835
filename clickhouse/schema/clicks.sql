-- A repeat has the same key, so reading with FINAL counts it once, whether or not parts have merged.
-- A refused visit is a row too, with the link's status in refused.
CREATE TABLE IF NOT EXISTS click_events (
    event_id UUID,
    code LowCardinality(String),
    time DateTime64(3, 'UTC') CODEC(Delta, LZ4),
    owner LowCardinality(String),
    revision UInt32,
    referrer_host LowCardinality(String),
    country LowCardinality(String),
    device LowCardinality(String),
    browser LowCardinality(String),
    os LowCardinality(String),
    bot Bool,
    city LowCardinality(String),
    target UInt8,
    refused LowCardinality(String),
    visitor UInt64
) ENGINE = ReplacingMergeTree PARTITION BY toDate(time) ORDER BY (code, time, event_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A day's totals are absolute and the largest wins, so rolling a day up twice changes nothing.
-- Summing inserts through a materialized view would count every redelivery.
-- The last three columns are those of clicks.Tally. hours has 24 counts, or none.
CREATE TABLE IF NOT EXISTS click_rollups (
    code LowCardinality(String),
    day Date,
    owner LowCardinality(String),
    revision UInt32,
    referrer_host LowCardinality(String),
    country LowCardinality(String),
    device LowCardinality(String),
    browser LowCardinality(String),
    os LowCardinality(String),
    bot Bool,
    total UInt64,
    city LowCardinality(String),
    target UInt8,
    refused LowCardinality(String),
    hours Array(UInt64),
    identified UInt64,
    visitors UInt64
) ENGINE = ReplacingMergeTree(total) PARTITION BY toYYYYMM(day)
ORDER BY (code, day, owner, revision, referrer_host, country, device, browser, os, bot, city, target, refused)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Days before the latest boundary are read from the rollups, and the rest from the events. No day is in both.
CREATE TABLE IF NOT EXISTS click_boundaries (boundary Date) ENGINE = ReplacingMergeTree ORDER BY boundary
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- How many batches have brought clicks to each quarter of an hour, by its start in Unix seconds. See summaries.go.
-- The nonce keeps a server that drops repeated inserts from taking two batches for one.
CREATE TABLE IF NOT EXISTS click_arrivals (quarter UInt32, batches UInt64, nonce UUID DEFAULT generateUUIDv4())
ENGINE = SummingMergeTree(batches) ORDER BY quarter
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The clicks.Summary of one link in one day, hour or quarter, as it was after so many arrivals.
-- A row with no code says that the span has been summarised for every link that needs it.
-- Those of days outlast the roll-up, so they have a partition to themselves.
CREATE TABLE IF NOT EXISTS click_summaries (
    code String, span_start UInt32, span_seconds UInt32, arrivals UInt64, payload String
) ENGINE = ReplacingMergeTree(arrivals)
PARTITION BY if(span_seconds = 86400, 0, toYYYYMM(toDateTime(span_start, 'UTC')))
ORDER BY (code, span_seconds, span_start)
SETTINGS index_granularity = 8, min_bytes_for_wide_part = 0, fsync_after_insert = 1, fsync_part_directory = 1;

-- The day's key for counting visitors, for processes that have no Redis to share it through. The first offer wins.
CREATE TABLE IF NOT EXISTS visitor_keys (day Date, key FixedString(32), at DateTime64(9) DEFAULT now64(9))
ENGINE = MergeTree PARTITION BY day ORDER BY at;

CREATE VIEW IF NOT EXISTS clicks SQL SECURITY DEFINER AS
SELECT event_id, code, time, owner, revision, referrer_host, country, device, browser, os, bot,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain, target, city,
    nullIf(visitor, 0) AS visitor
FROM click_events FINAL
WHERE toDate(time) >= (SELECT max(boundary) FROM click_boundaries) AND refused = ''
SETTINGS do_not_merge_across_partitions_select_final = 1;

CREATE VIEW IF NOT EXISTS clicks_daily SQL SECURITY DEFINER AS
WITH (SELECT max(boundary) FROM click_boundaries) AS first_raw_day
SELECT code, day, owner, revision, referrer_host, country, device, browser, os,
    sumIf(total, NOT bot) AS clicks, sumIf(total, bot) AS bot_clicks,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain, target, city
FROM (
    SELECT code, day, owner, revision, referrer_host, country, device, browser, os, target, city, bot, total
    FROM click_rollups FINAL WHERE day < first_raw_day AND refused = ''
    UNION ALL
    SELECT code, toDate(time) AS day, owner, revision, referrer_host, country, device, browser, os, target, city, bot,
        toUInt64(1) AS total
    FROM click_events FINAL WHERE toDate(time) >= first_raw_day AND refused = ''
)
GROUP BY code, day, owner, revision, referrer_host, country, device, browser, os, target, city
SETTINGS do_not_merge_across_partitions_select_final = 1;

CREATE VIEW IF NOT EXISTS visitors_daily SQL SECURITY DEFINER AS
WITH (SELECT max(boundary) FROM click_boundaries) AS first_raw_day
SELECT code, day, sum(people) AS visitors,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain
FROM (
    SELECT code, day, visitors AS people FROM click_rollups FINAL WHERE day < first_raw_day AND people > 0
    UNION ALL
    SELECT code, toDate(time) AS day, toUInt64(1) AS people
    FROM click_events WHERE toDate(time) >= first_raw_day AND visitor != 0 GROUP BY code, day, visitor
)
GROUP BY code, day
SETTINGS do_not_merge_across_partitions_select_final = 1;

CREATE VIEW IF NOT EXISTS refused_visits SQL SECURITY DEFINER AS
SELECT event_id, code, time, owner, revision, refused AS status, referrer_host, country, device, browser, os, bot,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain, city
FROM click_events FINAL
WHERE toDate(time) >= (SELECT max(boundary) FROM click_boundaries) AND refused != ''
SETTINGS do_not_merge_across_partitions_select_final = 1;

CREATE VIEW IF NOT EXISTS refused_visits_daily SQL SECURITY DEFINER AS
WITH (SELECT max(boundary) FROM click_boundaries) AS first_raw_day
SELECT code, day, owner, revision, refused AS status, country,
    sumIf(total, NOT bot) AS visits, sumIf(total, bot) AS bot_visits,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain
FROM (
    SELECT code, day, owner, revision, refused, country, bot, total
    FROM click_rollups FINAL WHERE day < first_raw_day AND refused != ''
    UNION ALL
    SELECT code, toDate(time) AS day, owner, revision, refused, country, bot, toUInt64(1) AS total
    FROM click_events FINAL WHERE toDate(time) >= first_raw_day AND refused != ''
)
GROUP BY code, day, owner, revision, refused, country
SETTINGS do_not_merge_across_partitions_select_final = 1;
