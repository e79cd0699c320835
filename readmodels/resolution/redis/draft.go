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

// Switch makes the draft live, and deletes the other generations. It need not hold the workers
// back: if the draft is behind them its bookmark says so, and readers check against their own followers.
func (d *Draft) Switch(
	ctx context.Context, from eventstore.Bookmark, rest func(context.Context) ([]eventstore.Record, error),
) error {
	records, err := rest(ctx)
	if err != nil {
		return err
	}
	if len(records) > 0 {
		if err := d.Apply(ctx, from, records); err != nil {
			return err
		}
		from = records[len(records)-1].Bookmark()
	}
	if _, err := d.run(ctx, "switch", from.Text()); err != nil {
		return err
	}
	d.deleteOthers(ctx)
	return nil
}

// deleteOthers only frees memory sooner than the records' TTLs would, so it gives up quietly.
func (d *Draft) deleteOthers(ctx context.Context) {
	for cursor := uint64(0); ; {
		keys, next, err := d.client.Scan(ctx, cursor, d.key+":*", 2000).Result()
		keys = slices.DeleteFunc(keys, func(key string) bool { return strings.HasPrefix(key, d.key+":"+d.draft+":") })
		if len(keys) > 0 {
			err = d.client.Unlink(ctx, keys...).Err()
		}
		if cursor = next; err != nil || cursor == 0 {
			return
		}
	}
}

// BatchSize is how many records a rebuild applies at once.
func (*Draft) BatchSize() int { return 2000 }
