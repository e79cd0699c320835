-- +goose Up
-- A total's key gains the city and the outcome. hours is 24 varints, or empty for a total that was kept without them.
CREATE TABLE click_rollups_next (
    code TEXT NOT NULL, day INTEGER NOT NULL, owner TEXT NOT NULL, revision INTEGER NOT NULL,
    referrer_host TEXT NOT NULL, country TEXT NOT NULL, device TEXT NOT NULL, browser TEXT NOT NULL, os TEXT NOT NULL,
    bot INTEGER NOT NULL, city TEXT NOT NULL, target INTEGER NOT NULL, refused TEXT NOT NULL,
    total INTEGER NOT NULL, hours BLOB NOT NULL, identified INTEGER NOT NULL, visitors INTEGER NOT NULL,
    PRIMARY KEY (code, day, owner, revision, referrer_host, country, device, browser, os, bot, city, target, refused)
) WITHOUT ROWID;
INSERT INTO click_rollups_next
SELECT code, day, owner, revision, referrer_host, country, device, browser, os, bot, '', 0, '', total, x'', 0, 0
FROM click_rollups;
DROP TABLE click_rollups;
ALTER TABLE click_rollups_next RENAME TO click_rollups;

-- A summary is all the counts of one link's blocks of one UTC day. It outlasts the roll-up, and goes when the day
-- gains a block or a total.
CREATE TABLE click_summaries (code TEXT NOT NULL, day INTEGER NOT NULL, payload BLOB NOT NULL, PRIMARY KEY (code, day));

-- +goose StatementBegin
CREATE TRIGGER click_rollup_added AFTER INSERT ON click_rollups BEGIN
    INSERT INTO click_links VALUES (new.code, new.owner, new.total * (NOT new.bot AND new.refused = ''))
    ON CONFLICT DO UPDATE SET rolled_people = rolled_people + excluded.rolled_people;
END;
CREATE TRIGGER click_rollup_changed AFTER UPDATE OF total ON click_rollups WHEN NOT new.bot AND new.refused = '' BEGIN
    UPDATE click_links SET rolled_people = rolled_people + new.total - old.total
    WHERE code = new.code AND owner = new.owner;
END;
CREATE TRIGGER click_summary_outdated AFTER INSERT ON click_blocks BEGIN
    DELETE FROM click_summaries WHERE code = new.code AND day = new.last - new.last % 86400000;
END;
-- +goose StatementEnd
