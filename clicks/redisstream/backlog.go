package redisstream

import (
	"context"
	"time"

	"linkledger/clicks"
)

// A Backlog is what the stream holds that no worker has stored.
type Backlog struct {
	Messages, Poisoned int64
	// Lag is the age of the oldest message.
	Lag time.Duration
}

// Backlog measures the stream. It needs no worker, so it also tells of a stream that has none.
func (s *Stream) Backlog(ctx context.Context) (backlog Backlog, err error) {
	if err := s.tend(ctx); err != nil {
		return backlog, err
	}
	backlog.Lag = s.Lag()
	if backlog.Messages, err = s.client.XLen(ctx, s.key(clicks.Topic)).Result(); err == nil {
		backlog.Poisoned, err = s.client.XLen(ctx, s.key(clicks.PoisonTopic)).Result()
	}
	return backlog, err
}
