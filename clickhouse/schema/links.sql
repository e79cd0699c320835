-- A purge or an erasure writes all of a link's rows again with no destination, title or tags, and known_revision makes those win.
CREATE TABLE IF NOT EXISTS link_revisions (
    generation LowCardinality(String),
    code String,
    revision UInt32,
    known_revision UInt32,
    changed_at DateTime64(6, 'UTC'),
    owner LowCardinality(String),
    title String,
    tags Array(String),
    standing LowCardinality(String),
    permanent Bool,
    created_at DateTime64(6, 'UTC'),
    expires_at Nullable(DateTime64(6, 'UTC')),
    destination_host String,
    utm_source String,
    utm_medium String,
    utm_campaign String,
    utm_term String,
    utm_content String,
    starts_at Nullable(DateTime64(6, 'UTC'))
) ENGINE = ReplacingMergeTree(known_revision) PARTITION BY generation ORDER BY (generation, code, revision)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- Each generation's bookmark is in the column named checkpoint.
CREATE TABLE IF NOT EXISTS link_progress (
    generation String, checkpoint String, halted String, at DateTime64(9) DEFAULT now64(9)
) ENGINE = ReplacingMergeTree(at) ORDER BY generation;

-- The newest row names the generation that the views show, and the log that it came from.
CREATE TABLE IF NOT EXISTS link_generations (generation String, epoch String, at DateTime64(9) DEFAULT now64(9))
ENGINE = MergeTree ORDER BY at SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The standing is the status with the clock left out. Both views list the statuses that an expiry or a start
-- outranks, and status_test.go holds them to the order in the domain.
CREATE VIEW IF NOT EXISTS link_versions SQL SECURITY DEFINER AS
SELECT code, revision, changed_at, owner, title, tags,
    multiIf(
        standing IN ('active', 'exhausted', 'disabled') AND ifNull(expires_at <= changed_at, 0), 'expired',
        standing = 'active' AND ifNull(starts_at > changed_at, 0), 'scheduled',
        standing) AS status,
    permanent, created_at, expires_at, destination_host, utm_source, utm_medium, utm_campaign, utm_term, utm_content,
    starts_at, if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain
FROM link_revisions FINAL
WHERE generation = (SELECT argMax(generation, at) FROM link_generations);

CREATE VIEW IF NOT EXISTS links SQL SECURITY DEFINER AS
SELECT code, revision, changed_at, owner, title, tags,
    multiIf(
        standing IN ('active', 'exhausted', 'disabled') AND ifNull(expires_at <= now64(6), 0), 'expired',
        standing = 'active' AND ifNull(starts_at > now64(6), 0), 'scheduled',
        standing) AS status,
    permanent, created_at, expires_at, destination_host, utm_source, utm_medium, utm_campaign, utm_term, utm_content,
    starts_at, if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain
FROM link_revisions FINAL
WHERE generation = (SELECT argMax(generation, at) FROM link_generations)
    AND (code, revision) IN (
        SELECT code, max(revision) FROM link_revisions
        WHERE generation = (SELECT argMax(generation, at) FROM link_generations) GROUP BY code
    );
