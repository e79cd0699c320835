package sqlite

import (
	"context"
	"database/sql"
	"slices"

	"linkledger/clicks"
)

// eachClickInOrder is eachClick in order of code and time. Blocks overlap where clicks came late, so it holds back
// what remains of each until no later block can have an earlier click.
func eachClickInOrder(
	ctx context.Context, tx *sql.Tx, condition string, args []any, visit func(*clicks.Click) error,
) error {
	var held [][]clicks.Click
	// release visits the clicks that are held, up to the first that does not come before limit. Nil means all.
	release := func(limit *clicks.Click) error {
		for len(held) > 0 {
			earliest := 0
			for i := range held {
				if comesBefore(&held[i][0], &held[earliest][0]) {
					earliest = i
				}
			}
			next := &held[earliest][0]
			if limit != nil && comesBefore(limit, next) {
				return nil
			}
			if err := visit(next); err != nil {
				return err
			}
			held[earliest] = held[earliest][1:]
			if len(held[earliest]) == 0 {
				held = slices.Delete(held, earliest, earliest+1)
			}
		}
		return nil
	}
	var payload sql.RawBytes
	query := "SELECT payload FROM click_blocks WHERE " + condition + " ORDER BY code, first"
	err := eachRow(ctx, tx, query, args, []any{&payload}, func() error {
		block, err := clicks.Decode(nil, payload)
		if err != nil || len(block) == 0 {
			return unavailable(err)
		}
		if err := release(&block[0]); err != nil {
			return err
		}
		held = append(held, block)
		return nil
	})
	if err != nil {
		return err
	}
	return release(nil)
}

func comesBefore(a, b *clicks.Click) bool {
	if a.Code != b.Code {
		return a.Code < b.Code
	}
	return a.Time.Before(b.Time)
}
