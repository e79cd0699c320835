package sqlite

import (
	"context"
	"database/sql"
	"time"

	"linkledger/clicks"
)

// maxSums bounds how many totals a roll-up holds before it writes them.
const maxSums = 20_000

// RollUp implements clicks.Store.
func (s *Store) RollUp(ctx context.Context, boundary time.Time) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx, state *storeState) error {
		if state.boundary >= boundary.UnixMilli() {
			return nil
		}
		if err := fileInbox(ctx, tx, state); err != nil {
			return err
		}
		state.boundary = boundary.UnixMilli()
		sums := map[clicks.Total]int64{}
		flush := func() error {
			totals := make([]clicks.Total, 0, len(sums))
			for total, count := range sums {
				total.Count = count
				totals = append(totals, total)
			}
			clear(sums)
			return putTotals(ctx, tx, totals, "total + excluded.total")
		}
		err := eachClick(ctx, tx, "last < ? ORDER BY code, last", []any{state.boundary}, func(c *clicks.Click) error {
			sums[c.TotalKey()]++
			if len(sums) < maxSums {
				return nil
			}
			return flush()
		})
		if err == nil {
			err = flush()
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, "DELETE FROM click_blocks WHERE last < ?", state.boundary)
		}
		return err
	})
}
