package redisstream

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"

	"linkledger/clicks"
)

// Poisoned lists the poison queue, oldest first.
func (s *Stream) Poisoned(ctx context.Context) ([]clicks.Poisoned, error) {
	if err := s.gather(ctx); err != nil {
		return nil, err
	}
	stored, err := s.client.XRange(ctx, s.key(clicks.PoisonTopic), "-", "+").Result()
	list := make([]clicks.Poisoned, len(stored))
	for i, entry := range stored {
		list[i] = clicks.Poisoned{
			ID:      entry.ID,
			Reason:  fmt.Sprint(entry.Values[clicks.PoisonReason]),
			Payload: fmt.Sprint(entry.Values["payload"]),
		}
	}
	return list, err
}

// Replay moves a message back to the stream. If it still cannot be read, it returns under a new ID.
func (s *Stream) Replay(ctx context.Context, poisoned clicks.Poisoned) error {
	// In this order, a failure in between leaves the message twice, which counts once.
	entry := &redis.XAddArgs{Stream: s.key(clicks.Topic), Values: map[string]any{"payload": poisoned.Payload}}
	if err := s.client.XAdd(ctx, entry).Err(); err != nil {
		return err
	}
	return s.Discard(ctx, poisoned)
}

// Discard deletes a message from the poison queue.
func (s *Stream) Discard(ctx context.Context, poisoned clicks.Poisoned) error {
	return s.client.XDel(ctx, s.key(clicks.PoisonTopic), poisoned.ID).Err()
}
