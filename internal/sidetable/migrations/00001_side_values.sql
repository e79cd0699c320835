-- +goose Up
CREATE TABLE side_values (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
);
