package webhooks

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"linkledger/domain"
	"linkledger/internal/sidetable"
)

// A store keeps webhooks' queues, progress and tickets in the side table. No key names an epoch or a position, so all
// of them are in a backup, and hold after its restore.
type store struct {
	table *sidetable.Table
}

// keyEnd follows a prefix to make a key that is after all others with that prefix, which go on in hexadecimal.
const keyEnd = "z"

// digest stands for an ID in a key. Digests have one length, so none begins another in any collation.
func digest[ID ~string](id ID) string {
	sum := sha256.Sum256([]byte(id))
	return hex.EncodeToString(sum[:16])
}

func progressKey(id domain.WebhookID) string { return "webhook/progress/" + digest(id) }

func droppedKey(id domain.WebhookID) string { return "webhook/dropped/" + digest(id) }

func rowOf[V any](key string, value V) (sidetable.Row, error) {
	text, err := json.Marshal(value)
	return sidetable.Row{Key: key, Value: string(text)}, err
}

// valueOf gives the zero value for a row that is absent.
func valueOf[V any](row sidetable.Row) (value V, err error) {
	if row.Value == "" {
		return value, nil
	}
	if err := json.Unmarshal([]byte(row.Value), &value); err != nil {
		return value, fmt.Errorf("the side table's %s is damaged: %w", row.Key, err)
	}
	return value, nil
}

// load gives a key's value, and the text that it is stored as.
func load[V any](ctx context.Context, s store, key string) (value V, stored string, err error) {
	stored, err = s.table.Get(ctx, key)
	if err == nil {
		value, err = valueOf[V](sidetable.Row{Key: key, Value: stored})
	}
	return value, stored, err
}

func (s store) progress(ctx context.Context, id domain.WebhookID) (domain.WebhookProgress, error) {
	progress, _, err := load[domain.WebhookProgress](ctx, s, progressKey(id))
	return progress, err
}

// A progressChange gives a webhook's new progress, and other rows to commit with it.
type progressChange func(domain.WebhookProgress) (domain.WebhookProgress, []sidetable.Row)

// changeProgress starts again if another process gets in between. It gives the new progress.
func (s store) changeProgress(
	ctx context.Context, id domain.WebhookID, change progressChange,
) (domain.WebhookProgress, error) {
	key := progressKey(id)
	for {
		before, stored, err := load[domain.WebhookProgress](ctx, s, key)
		if err != nil {
			return before, err
		}
		if stored == "" {
			// Only a row that exists can be swapped together with others.
			if _, err := s.table.Swap(ctx, key, "", "{}"); err != nil {
				return before, err
			}
			continue
		}
		after, rows := change(before)
		row, err := rowOf(key, after)
		if err != nil {
			return before, err
		}
		if swapped, err := s.table.SwapWithRows(ctx, key, stored, row.Value, rows); err != nil || swapped {
			return after, err
		}
	}
}

// erase removes some of what is kept for a webhook that is gone, and reports whether that was all but its ticket.
func (s store) erase(ctx context.Context, id domain.WebhookID) (done bool, err error) {
	const pageSize = 500
	events, err := s.queued(ctx, id, pageSize)
	if err != nil {
		return false, err
	}
	rows := []sidetable.Row{{Key: progressKey(id)}, {Key: droppedKey(id)}}
	for _, event := range events {
		rows = append(rows, dequeued(id, event))
	}
	return len(events) < pageSize, s.table.PutRows(ctx, rows)
}
