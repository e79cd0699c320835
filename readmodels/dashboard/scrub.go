package dashboard

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"linkledger/domain"
)

var errSweeping = errors.New("it waits for a sweep to end")

// Scrub destroys what the database still holds of some erased links, once the live tables have applied the erasures.
// A draft that has one of those links may be abandoned, and so is dropped. A rebuild that is filling it then fails.
func (t *Tables) Scrub(ctx context.Context, erased map[domain.Code]domain.Erasure) error {
	// Scrubbing may hold up the tables' follower, and a sweep must not wait for that.
	sweeps, err := t.UnsettledSweeps(ctx)
	if err != nil || len(sweeps) > 0 {
		return cmp.Or(err, errSweeping)
	}
	err = t.changeSchema(ctx, func(tx *sql.Tx) error {
		drafts, err := readColumn[string](ctx, tx, "SELECT suffix FROM dashboard_progress WHERE suffix <> ''")
		for _, suffix := range drafts {
			if err := t.withSuffix(suffix).dropIfHolding(ctx, tx, erased); err != nil {
				return err
			}
		}
		return err
	})
	if err != nil {
		return unavailable(err)
	}
	return unavailable(t.dialect.Scrub(ctx, t.db, t.links(), len(erased) > 0))
}

func (t *Tables) dropIfHolding(ctx context.Context, tx *sql.Tx, erased map[domain.Code]domain.Erasure) error {
	for codes := range slices.Chunk(slices.Collect(maps.Keys(erased)), rowsPerStatement) {
		var args arguments
		query := "SELECT code FROM " + t.links() + " WHERE code IN (" + addAll(&args, codes) + ")"
		held, err := readColumn[domain.Code](ctx, tx, query, args...)
		if err != nil {
			return err
		}
		if len(held) > 0 {
			return t.drop(ctx, tx)
		}
	}
	return nil
}
