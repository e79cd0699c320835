package redis

import (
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
	draft.draft = rand.Text()[:8]
	_, err := draft.run(ctx, "begin")
	return draft, err
}

// Finish has nothing to do: Redis needs no index.
func (*Draft) Finish(context.Context) error { return nil }

// Switch makes the draft live, and deletes the other generations. It does not hold the workers back. The draft may
// then be behind the generation that it replaces, which is safe: its bookmark says so, and each process checks a
// record against its own follower.
func (d *Draft) Switch(
	ctx context.Context, from eventstore.Bookmark, readRemaining func(context.Context) ([]eventstore.Record, error),
) error {
	from, err := eventstore.ApplyRemaining(ctx, from, readRemaining, d.Apply)
	if err != nil {
		return err
	}
	if _, err := d.run(ctx, "switch", from.Text()); err != nil {
		return err
	}
	d.deleteOthers(ctx)
	return nil
}

// deleteOthers only frees memory sooner than the records' TTLs would, so it gives up quietly.
func (d *Draft) deleteOthers(ctx context.Context) {
	inDraft := func(key string) bool { return strings.HasPrefix(key, d.key+":"+d.draft+":") }
	for cursor := uint64(0); ; {
		keys, next, err := d.client.Scan(ctx, cursor, d.key+":*", 2000).Result()
		if others := slices.DeleteFunc(keys, inDraft); len(others) > 0 {
			err = d.client.Unlink(ctx, others...).Err()
		}
		if err != nil || next == 0 {
			return
		}
		cursor = next
	}
}

// BatchSize is how many records a rebuild applies at once.
func (*Draft) BatchSize() int { return 2000 }
