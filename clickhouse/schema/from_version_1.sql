-- These run before the other files, which then make the views again.

ALTER TABLE link_revisions ADD COLUMN IF NOT EXISTS starts_at Nullable(DateTime64(6, 'UTC'));

ALTER TABLE click_events
    ADD COLUMN IF NOT EXISTS city LowCardinality(String),
    ADD COLUMN IF NOT EXISTS target UInt8,
    ADD COLUMN IF NOT EXISTS refused LowCardinality(String),
    ADD COLUMN IF NOT EXISTS visitor UInt64;

ALTER TABLE click_rollups
    ADD COLUMN IF NOT EXISTS city LowCardinality(String),
    ADD COLUMN IF NOT EXISTS target UInt8,
    ADD COLUMN IF NOT EXISTS refused LowCardinality(String),
    ADD COLUMN IF NOT EXISTS hours Array(UInt64),
    ADD COLUMN IF NOT EXISTS identified UInt64,
    ADD COLUMN IF NOT EXISTS visitors UInt64,
    MODIFY ORDER BY (code, day, owner, revision, referrer_host, country, device, browser, os, bot, city, target, refused);

-- Version 1 passed over reports, blocks, appeals and accounts. With its bookmark emptied, the projection reads the
-- whole log again. The link views keep their rows meanwhile, since writing a revision again changes nothing.
INSERT INTO link_progress (generation) SELECT DISTINCT generation FROM link_progress;

DROP VIEW IF EXISTS links;
DROP VIEW IF EXISTS link_versions;
DROP VIEW IF EXISTS clicks;
DROP VIEW IF EXISTS clicks_daily;
