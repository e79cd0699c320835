-- A report, a block or an appeal has one row for its opening and, once it has ended, one for its closing. Neither ever
-- changes, and the views group them, so a repeat does no harm. It holds nothing that a purge must remove.
CREATE TABLE IF NOT EXISTS moderation_steps (
    generation LowCardinality(String),
    kind LowCardinality(String),
    code String,
    id String,
    closing Bool,
    at DateTime64(6, 'UTC'),
    source LowCardinality(String),
    category LowCardinality(String),
    ground LowCardinality(String),
    automatic Bool,
    ended_as LowCardinality(String),
    block_ids Array(String)
) ENGINE = ReplacingMergeTree PARTITION BY generation ORDER BY (generation, kind, code, id, closing)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The block that a decision names comes before the one that a finding made by itself.
CREATE VIEW IF NOT EXISTS reports SQL SECURITY DEFINER AS
SELECT id AS report_id, code, minIf(at, NOT closing) AS filed_at, minOrNullIf(at, closing) AS decided_at,
    anyIf(source, NOT closing) AS source, anyIf(ground, closing) AS ground,
    if(max(closing), anyIf(ended_as, closing), 'open') AS outcome, anyIf(category, NOT closing) AS category,
    argMaxIf(block_ids[1], closing, notEmpty(block_ids)) AS block_id,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain
FROM moderation_steps
WHERE generation = (SELECT argMax(generation, at) FROM link_generations) AND kind = 'report'
GROUP BY code, id;

-- A reviewer can lift a block before its job has made it. It is then never made, and has only a closing.
CREATE VIEW IF NOT EXISTS blocks SQL SECURITY DEFINER AS
SELECT id AS block_id, code, minIf(at, NOT closing) AS blocked_at, minOrNullIf(at, closing) AS lifted_at,
    anyIf(source, NOT closing) AS source, anyIf(ground, NOT closing) AS ground,
    if(max(closing), 'lifted', 'standing') AS outcome, anyIf(automatic, NOT closing) AS automatic,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain
FROM moderation_steps
WHERE generation = (SELECT argMax(generation, at) FROM link_generations) AND kind = 'block'
GROUP BY code, id HAVING NOT min(closing);

CREATE VIEW IF NOT EXISTS appeals SQL SECURITY DEFINER AS
SELECT id AS appeal_id, code, minIf(at, NOT closing) AS filed_at, minOrNullIf(at, closing) AS decided_at,
    anyIf(source, NOT closing) AS source, anyIf(ground, NOT closing) AS ground,
    if(max(closing), anyIf(ended_as, closing), 'open') AS outcome, anyIf(block_ids, NOT closing) AS block_ids,
    if(position(code, '~') > 1, substringIndex(code, '~', 1), 'default') AS short_domain
FROM moderation_steps
WHERE generation = (SELECT argMax(generation, at) FROM link_generations) AND kind = 'appeal'
GROUP BY code, id;
