package sqlite

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"linkledger/clicks"
)

// maxKeys is how many keys of one dimension are counted in memory.
const maxKeys = 10_000

// A ranking counts people's clicks by their key in one dimension. Past maxKeys it moves its counts to a temporary
// table, which SQLite keeps on disk, and which goes when the read's transaction is rolled back.
type ranking struct {
	tx        *sql.Tx
	dimension clicks.Dimension
	counts    map[string]int64
	spilled   bool
}

type rankings []*ranking

func newRankings(tx *sql.Tx, dimensions []clicks.Dimension) (all rankings) {
	for _, dimension := range dimensions {
		all = append(all, &ranking{tx: tx, dimension: dimension, counts: map[string]int64{}})
	}
	return all
}

// add counts some clicks of one kind in every dimension.
func (all rankings) add(ctx context.Context, kind *clicks.TotalKey, count int64) error {
	for _, r := range all {
		if err := r.add(ctx, kind.Key(r.dimension), count); err != nil {
			return err
		}
	}
	return nil
}

// addCount counts some clicks in one dimension.
func (all rankings) addCount(ctx context.Context, count clicks.Count) error {
	for _, r := range all {
		if r.dimension == count.Dimension {
			return r.add(ctx, count.Key, count.Clicks)
		}
	}
	return nil
}

func (r *ranking) add(ctx context.Context, key string, count int64) error {
	r.counts[key] += count
	if len(r.counts) < maxKeys {
		return nil
	}
	return unavailable(r.spill(ctx))
}

// hasSpilled reports whether any dimension has had too many keys for memory.
func (all rankings) hasSpilled() bool {
	return slices.ContainsFunc(all, func(r *ranking) bool { return r.spilled })
}

// top gives at least the clicks.Top largest counts of each dimension.
func (all rankings) top(ctx context.Context) (counts []clicks.Count, err error) {
	for _, r := range all {
		if r.spilled {
			if err := r.keepOnlyTop(ctx); err != nil {
				return nil, unavailable(err)
			}
		}
		for key, count := range r.counts {
			counts = append(counts, clicks.Count{Dimension: r.dimension, Key: key, Clicks: count})
		}
	}
	return counts, nil
}

func (r *ranking) table() string { return "temp.by_" + string(r.dimension) }

// spill adds the counts in memory to those in the table, and forgets them.
func (r *ranking) spill(ctx context.Context) error {
	// The transaction already ends with ctx; watching it in every statement as well costs a goroutine each.
	ctx = context.WithoutCancel(ctx)
	if !r.spilled {
		create := "CREATE TABLE " + r.table() + " (key TEXT PRIMARY KEY, people INTEGER NOT NULL) WITHOUT ROWID"
		if _, err := r.tx.ExecContext(ctx, create); err != nil {
			return err
		}
		r.spilled = true
	}
	insert, err := r.tx.PrepareContext(ctx,
		"INSERT INTO "+r.table()+" VALUES (?, ?) ON CONFLICT DO UPDATE SET people = people + excluded.people")
	if err != nil {
		return err
	}
	defer insert.Close()
	// In the table's order, neighbours land on the same page.
	for _, key := range slices.Sorted(maps.Keys(r.counts)) {
		if _, err := insert.ExecContext(ctx, key, r.counts[key]); err != nil {
			return err
		}
	}
	clear(r.counts)
	return nil
}

// keepOnlyTop replaces the counts in memory by the largest of all.
func (r *ranking) keepOnlyTop(ctx context.Context) error {
	if err := r.spill(ctx); err != nil {
		return err
	}
	var key string
	var people int64
	query := "SELECT key, people FROM " + r.table() + " ORDER BY people DESC, key LIMIT ?"
	return eachRow(ctx, r.tx, query, []any{clicks.Top}, []any{&key, &people}, func() error {
		r.counts[key] = people
		return nil
	})
}
