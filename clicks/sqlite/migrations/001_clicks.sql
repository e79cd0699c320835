-- +goose Up
-- Times are Unix milliseconds. A repeat has the same code, time and ID, so the key is what counts it once.
CREATE TABLE clicks (
    code TEXT NOT NULL, time INTEGER NOT NULL, event_id BLOB NOT NULL, owner TEXT NOT NULL, revision INTEGER NOT NULL,
    referrer_host TEXT NOT NULL, country TEXT NOT NULL, device TEXT NOT NULL, browser TEXT NOT NULL, os TEXT NOT NULL, bot INTEGER NOT NULL,
    PRIMARY KEY (code, time, event_id)
) WITHOUT ROWID;

CREATE TABLE click_rollups (
    code TEXT NOT NULL, day INTEGER NOT NULL, owner TEXT NOT NULL, revision INTEGER NOT NULL,
    referrer_host TEXT NOT NULL, country TEXT NOT NULL, device TEXT NOT NULL, browser TEXT NOT NULL, os TEXT NOT NULL, bot INTEGER NOT NULL,
    total INTEGER NOT NULL,
    PRIMARY KEY (code, day, owner, revision, referrer_host, country, device, browser, os, bot)
) WITHOUT ROWID;

CREATE TABLE click_boundary (time INTEGER NOT NULL);
INSERT INTO click_boundary VALUES (0);
