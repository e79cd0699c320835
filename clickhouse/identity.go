package clickhouse

import (
	"context"
	"fmt"
	"slices"

	"linkledger/clicks"
	"linkledger/domain"
)

// sampledRows bounds how much of a table SampleLinks reads.
const sampledRows = 1_000_000

// CheckBeforeUse sets a check that must succeed before the schema is created and before any read or write, other
// than the methods of clicks.IdentifiedStore, which the check may call. While it fails, every other call gives
// clicks.ErrUnavailable, wrapping the check's error.
//
// The check runs again after any failed call, because the server may have come back empty, or as another. It may run
// in several goroutines at once. Set it before the Database is first used.
func (d *Database) CheckBeforeUse(check func(context.Context) error) {
	d.check = check
}

// ServedLog implements clicks.IdentifiedStore. Of two logs that were recorded at once, the earlier holds.
func (d *Database) ServedLog(ctx context.Context) (domain.LogID, error) {
	recorded, err := d.hasTable(ctx, "served_log")
	if err != nil || !recorded {
		return "", unavailable(err)
	}
	var log string
	err = d.conn.QueryRow(ctx, "SELECT argMin(log, (at, log)) FROM served_log").Scan(&log)
	return domain.LogID(log), unavailable(err)
}

// RecordLog implements clicks.IdentifiedStore. Its table is not in schema.sql, because the log is recorded
// before the schema is created.
func (d *Database) RecordLog(ctx context.Context, log domain.LogID) error {
	recorded, err := d.ServedLog(ctx)
	if err == nil && recorded == "" {
		recorded, err = d.recordFirstLog(ctx, log)
	}
	if err == nil && recorded != log {
		return fmt.Errorf("%w, %s", clicks.ErrOtherLog, recorded)
	}
	return err
}

// recordFirstLog gives the log that holds afterwards, which is another if a second process was quicker.
func (d *Database) recordFirstLog(ctx context.Context, log domain.LogID) (domain.LogID, error) {
	err := d.conn.Exec(ctx, `CREATE TABLE IF NOT EXISTS served_log (log String, at DateTime64(9) DEFAULT now64(9))
		ENGINE = MergeTree ORDER BY at SETTINGS fsync_after_insert = 1, fsync_part_directory = 1`)
	if err != nil {
		return "", unavailable(err)
	}
	if err := d.conn.Exec(ctx, "INSERT INTO served_log (log) SELECT ?", string(log)); err != nil {
		return "", unavailable(err)
	}
	return d.ServedLog(ctx)
}

// SampleLinks implements clicks.IdentifiedStore.
func (d *Database) SampleLinks(ctx context.Context, limit int) ([]clicks.ClickedLink, error) {
	const query = "SELECT * FROM (SELECT code, owner, toInt64(revision) FROM %s LIMIT %d) LIMIT 1 BY code LIMIT %d"
	var sample []clicks.ClickedLink
	var link clicks.ClickedLink
	targets := []any{(*string)(&link.Code), (*string)(&link.Owner), (*int64)(&link.Revision)}
	sameCode := func(kept clicks.ClickedLink) bool { return kept.Code == link.Code }
	keep := func() error {
		if len(sample) < limit && !slices.ContainsFunc(sample, sameCode) {
			sample = append(sample, link)
		}
		return nil
	}
	for _, table := range []string{"click_rollups", "click_events"} {
		exists, err := d.hasTable(ctx, table)
		if exists {
			err = d.eachRow(ctx, fmt.Sprintf(query, table, sampledRows, limit), nil, targets, keep)
		}
		if err != nil {
			return nil, unavailable(err)
		}
	}
	return sample, nil
}

func (d *Database) hasTable(ctx context.Context, table string) (bool, error) {
	var exists uint8
	err := d.conn.QueryRow(ctx, "EXISTS TABLE "+table).Scan(&exists)
	return exists == 1, err
}
