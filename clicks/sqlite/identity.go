package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"linkledger/clicks"
	"linkledger/domain"
)

// ServedLog implements clicks.IdentifiedStore.
func (s *Store) ServedLog(ctx context.Context) (domain.LogID, error) {
	return servedLog(ctx, s.db)
}

func servedLog(ctx context.Context, db querier) (domain.LogID, error) {
	var recorded bool
	err := db.QueryRowContext(ctx, "SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'served_log'").Scan(&recorded)
	if err != nil || !recorded {
		return "", unavailable(err)
	}
	var log domain.LogID
	err = db.QueryRowContext(ctx, "SELECT log FROM served_log").Scan(&log)
	return log, unavailable(err)
}

// RecordLog implements clicks.IdentifiedStore. The table is made here rather than by a migration,
// so that opening another log's file to check it leaves that file as it was.
func (s *Store) RecordLog(ctx context.Context, log domain.LogID) error {
	var recorded domain.LogID
	err := s.write(ctx, func(ctx context.Context, tx *sql.Tx, _ *storeState) (err error) {
		recorded, err = servedLog(ctx, tx)
		if err != nil || recorded != "" {
			return err
		}
		recorded = log
		if _, err := tx.ExecContext(ctx, "CREATE TABLE served_log (log TEXT NOT NULL)"); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "INSERT INTO served_log VALUES (?)", string(log))
		return err
	})
	if err == nil && recorded != log {
		return fmt.Errorf("%w, %s", clicks.ErrOtherLog, recorded)
	}
	return err
}

// SampleLinks implements clicks.IdentifiedStore. Unlike other reads, it does not file the inbox first.
func (s *Store) SampleLinks(ctx context.Context, limit int) ([]clicks.ClickedLink, error) {
	var sample []clicks.ClickedLink
	keep := func(link clicks.ClickedLink) {
		sameCode := func(kept clicks.ClickedLink) bool { return kept.Code == link.Code }
		if len(sample) < limit && !slices.ContainsFunc(sample, sameCode) {
			sample = append(sample, link)
		}
	}

	const totals = "SELECT code, owner, revision FROM click_rollups GROUP BY code LIMIT ?"
	const payloads = `
		SELECT payload FROM click_blocks WHERE id IN (SELECT min(id) FROM click_blocks GROUP BY code LIMIT $1)
		UNION ALL SELECT payload FROM click_inbox`
	err := s.snapshot(ctx, func(tx *sql.Tx) error {
		var link clicks.ClickedLink
		err := eachRow(ctx, tx, totals, []any{limit}, []any{&link.Code, &link.Owner, &link.Revision}, func() error {
			keep(link)
			return nil
		})
		if err != nil {
			return err
		}
		var payload sql.RawBytes
		return eachRow(ctx, tx, payloads, []any{limit}, []any{&payload}, func() error {
			batch, err := clicks.Decode(nil, payload)
			for _, click := range batch {
				keep(clicks.ClickedLink{Code: click.Code, Owner: click.Owner, Revision: click.Revision})
			}
			return unavailable(err)
		})
	})
	return sample, err
}
