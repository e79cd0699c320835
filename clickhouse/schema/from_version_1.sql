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

DROP VIEW IF EXISTS links;
DROP VIEW IF EXISTS link_versions;
DROP VIEW IF EXISTS clicks;
DROP VIEW IF EXISTS clicks_daily;
