-- +goose Up
-- The parts are bytea, not jsonb, which would rewrite them.
CREATE TABLE events (
    position bigint PRIMARY KEY,
    id       uuid   NOT NULL UNIQUE,
    stream   text COLLATE "C" NOT NULL,
    revision bigint NOT NULL,
    type     text   NOT NULL,
    envelope bytea  NOT NULL,
    data     bytea  NOT NULL,
    private  bytea  NOT NULL,
    UNIQUE (stream, revision)
);

-- Positions come from this one row, whose lock is held until commit, so they become visible in order.
-- With a sequence, a lower position could commit after a follower had passed it, and be skipped for ever.
CREATE TABLE event_counter (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    position bigint NOT NULL
);
INSERT INTO event_counter (position) VALUES (0);

-- A batch of appends is one call, so the lock is never held across a round trip to a client that may be frozen.
-- The arrays hold every record of the batch, and sizes says how many belong to each append.
-- The result has each append's last position, or 0 for a conflict.
-- +goose StatementBegin
CREATE FUNCTION append_events(
    sizes integer[], ids uuid[], streams text[], revisions bigint[], types text[],
    envelopes bytea[], datas bytea[], privates bytea[]
) RETURNS bigint[] LANGUAGE plpgsql AS $$
DECLARE
    start    bigint;
    head     bigint;
    size     integer;
    low      integer;
    high     integer := 0;
    outcome  bigint;
    outcomes bigint[] := '{}';
BEGIN
    SELECT position INTO STRICT start FROM event_counter WHERE only_row FOR UPDATE;
    head := start;
    FOREACH size IN ARRAY sizes LOOP
        low := high + 1;
        high := high + size;
        IF revisions[low] = (SELECT coalesce(max(revision) + 1, 0) FROM events WHERE stream = streams[low]) THEN
            FOR i IN low..high LOOP
                head := head + 1;
                INSERT INTO events
                VALUES (head, ids[i], streams[i], revisions[i], types[i], envelopes[i], datas[i], privates[i]);
            END LOOP;
            outcome := head;
        ELSE
            SELECT CASE WHEN array_agg(id ORDER BY revision) = ids[low:high] THEN max(position) ELSE 0 END INTO outcome
            FROM events WHERE stream = streams[low] AND revision BETWEEN revisions[low] AND revisions[high];
        END IF;
        outcomes := outcomes || outcome;
    END LOOP;
    IF head > start THEN
        UPDATE event_counter SET position = head WHERE only_row;
        NOTIFY linkledger_events;
    END IF;
    RETURN outcomes;
END
$$;
-- +goose StatementEnd
