package redis

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"strings"

	"linkledger/eventstore"
)

// A Draft is a second generation of records, filled while the live one goes on serving.
type Draft struct {
	Model
}

// NewDraft starts an empty draft in place of any earlier one.
func (m *Model) NewDraft(ctx context.Context) (*Draft, error) {
	draft := &Draft{*m}
	draft.shards = slices.Clone(m.shards)
	generation := rand.Text()[:8]
	for i := range draft.shards {
		draft.shards[i].draft = generation
	}
	return draft, draft.run(ctx, "begin")
}

// Apply fails unless every shard takes the whole batch. Nothing else fills a draft, so one that is elsewhere has lost
// writes.
func (d *Draft) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	return cmp.Or(d.each(func(_ int, s shard) error { return s.apply(ctx, from, records) })...)
}

// Finish has nothing to do: Redis needs no index.
func (*Draft) Finish(context.Context) error { return nil }

// Switch makes the draft live, and deletes the other generations. It does not hold the workers back. The draft may
// then be behind the generation that it replaces, which is safe: its bookmark says so, and each process checks a
// record against its own follower. For the same reason, shards need not all switch at one instant.
func (d *Draft) Switch(
	ctx context.Context, from eventstore.Bookmark, readRemaining func(context.Context) ([]eventstore.Record, error),
) error {
	from, err := eventstore.ApplyRemaining(ctx, from, readRemaining, d.Apply)
	if err != nil {
		return err
	}
	if err := d.run(ctx, "switch", from.Text()); err != nil {
		return err
	}
	d.deleteOthers(ctx)
	return nil
}

// deleteOthers only frees memory sooner than the records' TTLs would, so it gives up quietly.
func (d *Draft) deleteOthers(ctx context.Context) {
	inDraft := d.name + ":" + d.shards[0].draft + ":"
	_ = d.deleteKeys(ctx, d.recordPattern(), func(key string) bool { return !strings.Contains(key, inDraft) })
}

// BatchSize is how many records a rebuild applies at once.
func (*Draft) BatchSize() int { return 2000 }
