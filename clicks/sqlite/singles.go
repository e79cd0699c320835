package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"linkledger/clicks"
)

// singlesPage is how many clicks one transaction of Singles reads. It then ends with the block that it is in.
const singlesPage = 20_000

// A blockPlace is a block's place in the index of links.
type blockPlace struct {
	code             string
	last, people, id int64
}

var errPageFull = errors.New("the page is full")

// Singles implements clicks.Store.
func (s *Store) Singles(ctx context.Context, scope clicks.Scope, use func([]clicks.Click) error) error {
	var page []clicks.Click
	var after blockPlace
	for {
		err := s.read(ctx, func(tx *sql.Tx) (err error) {
			page, err = readSingles(ctx, tx, scope, &after, page[:0])
			return err
		})
		isLast := err == nil
		if !isLast && !errors.Is(err, errPageFull) {
			return err
		}
		if err := use(page); err != nil || isLast {
			return err
		}
	}
}

// readSingles appends the clicks of the blocks after a place, and moves the place on. It gives errPageFull if more
// blocks may follow.
func readSingles(
	ctx context.Context, tx *sql.Tx, scope clicks.Scope, after *blockPlace, page []clicks.Click,
) ([]clicks.Click, error) {
	inScope, subject, err := scopeCondition(scope)
	if err != nil {
		return nil, err
	}
	query := "SELECT code, last, people, id, payload FROM click_blocks WHERE " + inScope + inPeriod +
		" AND (code, last, people, id) > ($4, $5, $6, $7) ORDER BY code, last, people, id"
	args := []any{subject, scope.Start.UnixMilli(), scope.End.UnixMilli(), after.code, after.last, after.people,
		after.id}
	var payload sql.RawBytes
	var block []clicks.Click
	read := 0
	err = eachRow(ctx, tx, query, args, []any{&after.code, &after.last, &after.people, &after.id, &payload},
		func() (err error) {
			if block, err = clicks.Decode(block[:0], payload); err != nil {
				return unavailable(err)
			}
			for _, click := range block {
				if click.Refused == "" && scope.Holds(click.Time) && scope.Matches(new(click.TotalKey())) {
					page = append(page, click)
				}
			}
			read += len(block)
			if read >= singlesPage {
				return errPageFull
			}
			return nil
		})
	return page, err
}
