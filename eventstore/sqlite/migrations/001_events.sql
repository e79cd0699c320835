-- +goose Up
-- SQLite has one writer at a time, so row numbers are in commit order.
CREATE TABLE events (
    position INTEGER PRIMARY KEY,
    id       BLOB    NOT NULL UNIQUE,
    stream   TEXT    NOT NULL,
    revision INTEGER NOT NULL,
    type     TEXT    NOT NULL,
    envelope BLOB    NOT NULL,
    data     BLOB    NOT NULL,
    private  BLOB    NOT NULL,
    UNIQUE (stream, revision)
);
