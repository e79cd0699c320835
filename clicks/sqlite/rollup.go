package sqlite

import (
	"context"
	"database/sql"
	"time"

	"linkledger/clicks"
)

// maxSums bounds how many totals a roll-up holds before it writes them.
const maxSums = 20_000

// RollUp implements clicks.Store. Each day is a transaction of its own, so that new clicks can be stored in between.
func (s *Store) RollUp(ctx context.Context, boundary time.Time) error {
	for isDone := false; !isDone; {
		err := s.write(ctx, func(ctx context.Context, tx *sql.Tx, state *storeState) error {
			err := rollUpOldestDay(ctx, tx, state, boundary.UnixMilli())
			isDone = state.boundary >= boundary.UnixMilli()
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// rollUpOldestDay moves the boundary past the first day that has clicks, but not past the limit.
func rollUpOldestDay(ctx context.Context, tx *sql.Tx, state *storeState, limit int64) error {
	if state.boundary >= limit {
		return nil
	}
	if err := fileInbox(ctx, tx, state); err != nil {
		return err
	}
	var oldest int64
	const first = "SELECT coalesce(min(last), ?) FROM click_blocks"
	if err := tx.QueryRowContext(ctx, first, limit).Scan(&oldest); err != nil {
		return err
	}
	state.boundary = min(limit, oldest/dayMillis*dayMillis+dayMillis)
	if err := addUpBlocks(ctx, tx, state.boundary); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, "DELETE FROM click_blocks WHERE last < ?", state.boundary)
	return err
}

// addUpBlocks writes the totals of the blocks before a time.
func addUpBlocks(ctx context.Context, tx *sql.Tx, before int64) error {
	sums := map[clicks.TotalKey]clicks.Tally{}
	flush := func() error {
		totals := make([]clicks.Total, 0, len(sums))
		for key, tally := range sums {
			totals = append(totals, clicks.Total{TotalKey: key, Tally: tally})
		}
		clear(sums)
		return putTotals(ctx, tx, totals, clicks.Tally.Plus)
	}
	visitors := newVisitorSet(tx)
	err := eachClickInOrder(ctx, tx, "last < ?", []any{before}, func(c *clicks.Click) error {
		isFirst, err := visitors.add(ctx, c)
		if err != nil {
			return err
		}
		key := c.TotalKey()
		sums[key] = sums[key].With(c, isFirst)
		if len(sums) < maxSums {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	if err := visitors.forget(ctx); err != nil {
		return err
	}
	return flush()
}
