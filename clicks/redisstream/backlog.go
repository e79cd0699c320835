package redisstream

import (
	"context"
	"time"

	"linkledger/clicks"
)

// drainPoll is how often HoldsClicks looks again at messages that a worker may be storing.
const drainPoll = 20 * time.Millisecond

// HoldsClicks is a clicks.Backlog. It gives a worker the usual time to store what was published before the call.
func (s *Stream) HoldsClicks(ctx context.Context) bool {
	began := time.Now()
	for {
		waited := time.Since(began)
		lag, err := s.trimStored(ctx)
		switch {
		case err != nil || lag > clicks.UsualLag:
			return true
		case lag <= waited:
			return false // Whatever is there came after the call began.
		}
		select {
		case <-time.After(drainPoll):
		case <-ctx.Done():
			return true
		}
	}
}

// Backlog measures the stream. It needs no worker, so it also tells of a stream that has none.
func (s *Stream) Backlog(ctx context.Context) (backlog clicks.StreamBacklog, err error) {
	if err := s.maintain(ctx); err != nil {
		return backlog, err
	}
	backlog.Lag = s.Lag()
	backlog.Messages, err = s.client.XLen(ctx, s.key(clicks.Topic)).Result()
	if err == nil {
		backlog.Poisoned, err = s.client.XLen(ctx, s.key(clicks.PoisonTopic)).Result()
	}
	return backlog, err
}
