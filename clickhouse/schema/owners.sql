-- Each name that an account or a team was given, with the revision of its stream that gave it.
CREATE TABLE IF NOT EXISTS owner_names (
    generation LowCardinality(String),
    owner String,
    revision UInt32,
    is_team Bool,
    given_name String,
    at DateTime64(6, 'UTC')
) ENGINE = ReplacingMergeTree PARTITION BY generation ORDER BY (generation, owner, revision)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- The owner of anonymous links has no events.
CREATE VIEW IF NOT EXISTS accounts SQL SECURITY DEFINER AS
SELECT owner, if(max(is_team), 'team', 'account') AS kind, argMax(given_name, revision) AS name,
    toNullable(argMin(at, revision)) AS created_at
FROM owner_names
WHERE generation = (SELECT argMax(generation, at) FROM link_generations)
GROUP BY owner
UNION ALL
SELECT 'anonymous' AS owner, 'anonymous' AS kind, 'Anonymous' AS name, NULL AS created_at;
