package sqlite

import (
	"context"
	"database/sql"
	"time"

	"linkledger/clicks"
)

// Export implements clicks.Exporter. It is one read transaction, which holds up no writer.
// It leaves the inbox unfiled, so that a backup needs no room on this disk.
func (s *Store) Export(
	ctx context.Context, boundary func(time.Time) error, total func(clicks.Total) error, click func(clicks.Click) error,
) error {
	return s.snapshot(ctx, func(tx *sql.Tx) error {
		state, err := readState(ctx, tx)
		if err != nil {
			return err
		}
		if err := boundary(time.UnixMilli(state.boundary).UTC()); err != nil {
			return err
		}
		if err := eachTotal(ctx, tx, "TRUE", nil, total); err != nil {
			return err
		}
		return exportClicks(ctx, tx, state, click)
	})
}

// exportClicks gives the clicks of the blocks and of the inbox together, in order of code.
func exportClicks(ctx context.Context, tx *sql.Tx, state storeState, visit func(clicks.Click) error) error {
	var unfiled []clicks.Click
	err := eachUnfiled(ctx, tx, state, func(ofLink []clicks.Click) error {
		unfiled = append(unfiled, ofLink...)
		return nil
	})
	if err != nil {
		return unavailable(err)
	}
	err = eachClickInOrder(ctx, tx, "TRUE", nil, func(filed *clicks.Click) error {
		for len(unfiled) > 0 && comesBefore(&unfiled[0], filed) {
			if err := visit(unfiled[0]); err != nil {
				return err
			}
			unfiled = unfiled[1:]
		}
		return visit(*filed)
	})
	if err != nil {
		return err
	}
	for _, click := range unfiled {
		if err := visit(click); err != nil {
			return err
		}
	}
	return nil
}

// Boundary implements clicks.Store.
func (s *Store) Boundary(ctx context.Context) (time.Time, error) {
	state, err := readState(ctx, s.db)
	return time.UnixMilli(state.boundary), err
}

// AddTotals implements clicks.Importer.
func (s *Store) AddTotals(ctx context.Context, totals []clicks.Total) error {
	return s.write(ctx, func(ctx context.Context, tx *sql.Tx, _ *storeState) error {
		for i, total := range totals {
			if i > 0 && total.Code == totals[i-1].Code && total.Day.Equal(totals[i-1].Day) {
				continue
			}
			const outdate = "DELETE FROM click_summaries WHERE code = ? AND day = ?"
			if _, err := tx.ExecContext(ctx, outdate, string(total.Code), total.Day.UnixMilli()); err != nil {
				return err
			}
		}
		return putTotals(ctx, tx, totals, larger)
	})
}

func larger(stored, added clicks.Tally) clicks.Tally {
	if added.Count > stored.Count {
		return added
	}
	return stored
}
