-- +goose Up
-- Times are Unix milliseconds, and a payload is what clicks.Encode writes.
CREATE TABLE click_inbox (id INTEGER PRIMARY KEY, payload BLOB NOT NULL);

-- A block holds clicks of one link on one UTC day. No click is in two. people counts those that are not bots.
CREATE TABLE click_blocks (
    id INTEGER PRIMARY KEY, code TEXT NOT NULL, owner TEXT NOT NULL,
    first INTEGER NOT NULL, last INTEGER NOT NULL, people INTEGER NOT NULL, payload BLOB NOT NULL
);
CREATE INDEX click_blocks_of_link ON click_blocks (code, last, people);

CREATE TABLE click_rollups (
    code TEXT NOT NULL, day INTEGER NOT NULL, owner TEXT NOT NULL, revision INTEGER NOT NULL,
    referrer_host TEXT NOT NULL, country TEXT NOT NULL, device TEXT NOT NULL, browser TEXT NOT NULL, os TEXT NOT NULL, bot INTEGER NOT NULL,
    total INTEGER NOT NULL,
    PRIMARY KEY (code, day, owner, revision, referrer_host, country, device, browser, os, bot)
) WITHOUT ROWID;

-- waiting counts the clicks in the inbox, and newest is the time of the latest in any block.
CREATE TABLE click_state (boundary INTEGER NOT NULL, waiting INTEGER NOT NULL, newest INTEGER NOT NULL);
INSERT INTO click_state VALUES (0, 0, 0);
