-- +goose Up
-- A row for each link that has clicks. It finds an owner's clicks without reading anyone else's, and gives a link's
-- total without reading a row for each referrer. rolled_people sums its roll-ups that are not of bots.
CREATE TABLE click_links (
    code TEXT NOT NULL, owner TEXT NOT NULL, rolled_people INTEGER NOT NULL, PRIMARY KEY (code, owner)
) WITHOUT ROWID;
CREATE INDEX click_links_of_owner ON click_links (owner);

INSERT INTO click_links SELECT code, owner, sum(total * (NOT bot)) FROM click_rollups GROUP BY code, owner;
INSERT OR IGNORE INTO click_links SELECT code, owner, 0 FROM click_blocks;

-- +goose StatementBegin
CREATE TRIGGER click_block_added AFTER INSERT ON click_blocks BEGIN
    INSERT INTO click_links VALUES (new.code, new.owner, 0) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER click_rollup_added AFTER INSERT ON click_rollups BEGIN
    INSERT INTO click_links VALUES (new.code, new.owner, new.total * (NOT new.bot))
    ON CONFLICT DO UPDATE SET rolled_people = rolled_people + excluded.rolled_people;
END;
CREATE TRIGGER click_rollup_changed AFTER UPDATE OF total ON click_rollups WHEN NOT new.bot BEGIN
    UPDATE click_links SET rolled_people = rolled_people + new.total - old.total
    WHERE code = new.code AND owner = new.owner;
END;
-- +goose StatementEnd

-- waiting_bytes is the size of the inbox's payloads.
ALTER TABLE click_state ADD COLUMN waiting_bytes INTEGER NOT NULL DEFAULT 0;
UPDATE click_state SET waiting_bytes = (SELECT coalesce(sum(length(payload)), 0) FROM click_inbox);
