package sqlite

import (
	"context"
	"database/sql"

	"linkledger/clicks"
	"linkledger/domain"
)

// maxVisitors is how many of one link's visitors of a day are remembered in memory.
const maxVisitors = 2_000_000

// A visitorSet tells a visitor's first click from their later ones. It takes clicks in order of link and day, so it
// remembers only one day's visitors of one link. Those past its limit go to a temporary table, on disk.
type visitorSet struct {
	tx    *sql.Tx
	limit int

	code    domain.Code
	day     int64
	seen    map[clicks.VisitorID]struct{}
	spilled bool
}

func newVisitorSet(tx *sql.Tx) *visitorSet { return &visitorSet{tx: tx, limit: maxVisitors} }

// add reports whether the click has a visitor who is new.
func (s *visitorSet) add(ctx context.Context, c *clicks.Click) (isFirst bool, err error) {
	if c.Visitor == 0 {
		return false, nil
	}
	if day := c.Time.UnixMilli() / dayMillis; c.Code != s.code || day != s.day {
		if err := s.forget(ctx); err != nil {
			return false, err
		}
		s.code = c.Code
		s.day = day
	}
	if _, seen := s.seen[c.Visitor]; seen {
		return false, nil
	}
	if len(s.seen) >= s.limit {
		isFirst, err = s.addOnDisk(ctx, c.Visitor)
		return isFirst, unavailable(err)
	}
	s.seen[c.Visitor] = struct{}{}
	return true, nil
}

func (s *visitorSet) addOnDisk(ctx context.Context, visitor clicks.VisitorID) (isFirst bool, err error) {
	// The transaction already ends with ctx; watching it in every statement as well costs a goroutine each.
	ctx = context.WithoutCancel(ctx)
	if !s.spilled {
		const create = "CREATE TABLE IF NOT EXISTS temp.visitors (id INTEGER PRIMARY KEY)"
		if _, err := s.tx.ExecContext(ctx, create); err != nil {
			return false, err
		}
		s.spilled = true
	}
	result, err := s.tx.ExecContext(ctx, "INSERT OR IGNORE INTO temp.visitors VALUES (?)", int64(visitor))
	if err != nil {
		return false, err
	}
	inserted, err := result.RowsAffected()
	return inserted > 0, err
}

// forget empties the set. A transaction that commits must call it last, or the table would keep its rows.
func (s *visitorSet) forget(ctx context.Context) error {
	s.seen = map[clicks.VisitorID]struct{}{}
	if !s.spilled {
		return nil
	}
	s.spilled = false
	_, err := s.tx.ExecContext(ctx, "DELETE FROM temp.visitors")
	return unavailable(err)
}
