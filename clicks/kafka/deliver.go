package kafka

import (
	"context"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clicks"
)

const (
	// subscriptions is more than one because each hands over one message at a time.
	subscriptions  = 2
	repeatInterval = time.Second
)

// Deliver implements clicks.Stream.
func (s *Stream) Deliver(ctx context.Context, consume func(context.Context, <-chan *message.Message)) {
	var running sync.WaitGroup
	for range subscriptions {
		running.Go(func() {
			for alive := true; alive; alive = pause(ctx, repeatInterval) {
				messages, err := s.Subscribe(ctx, clicks.Topic)
				if err != nil {
					s.warnOfReading(ctx, err)
					continue
				}
				consume(ctx, messages)
			}
		})
	}
	s.watchLag(ctx)
	running.Wait()
}

// warnOfReading logs each outage once.
func (s *Stream) warnOfReading(ctx context.Context, err error) {
	if ctx.Err() == nil && !s.readFailing.Swap(true) {
		s.config.Logger.WarnContext(ctx, "cannot read the click stream, and will keep trying", "error", err)
	}
}

// watchLag keeps Lag current until the context ends.
func (s *Stream) watchLag(ctx context.Context) {
	failing := false
	for alive := true; alive; alive = pause(ctx, repeatInterval) {
		measured, err := s.measure(ctx)
		if err == nil {
			s.lag.Store(int64(measured.Lag))
		} else if !failing && ctx.Err() == nil {
			s.config.Logger.WarnContext(ctx, "cannot measure the click stream, and will keep trying", "error", err)
		}
		failing = err != nil
	}
}
