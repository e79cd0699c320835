package esdb

import (
	"context"
	"log/slog"
	"time"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"linkledger/eventstore"
)

const (
	minResubscribePause = 50 * time.Millisecond
	maxResubscribePause = 800 * time.Millisecond
	// stableAfter is how long a subscription must last for its loss to count as a new outage.
	stableAfter = 10 * time.Second
	// checkpointInterval makes the server's checkpoints rare, since they are of no use to a hint.
	checkpointInterval = 1000
)

// Changed implements eventstore.Reader.
func (s *Store) Changed() <-chan struct{} { return s.changed.Next() }

// watch keeps a subscription open until the store is closed.
func (s *Store) watch(ctx context.Context, logger *slog.Logger) {
	open := s.subscriptions.open
	for pause := minResubscribePause; ; pause = min(2*pause, maxResubscribePause) {
		began := time.Now()
		_, err := run(ctx, s.subscriptions, func(ctx context.Context, c *client.Client) (struct{}, error) {
			return struct{}{}, s.subscribe(ctx, c)
		})
		if time.Since(began) > stableAfter {
			pause = minResubscribePause
		}
		if pause == minResubscribePause && open.Err() == nil {
			logger.WarnContext(ctx, "no subscription to EventStoreDB; followers poll until it is back", "error", err)
		}
		select {
		case <-time.After(pause):
		case <-open.Done():
			return
		}
	}
}

// subscribe gives hints until the subscription drops. Any node will do for that, so it does not ask for the leader.
func (s *Store) subscribe(ctx context.Context, c *client.Client) error {
	subscription, err := c.SubscribeToAll(ctx, client.SubscribeToAllOptions{
		From: client.End{}, CheckpointInterval: checkpointInterval,
		Filter: &client.SubscriptionFilter{Type: client.StreamFilterType, Prefixes: eventstore.StreamPrefixes()},
	})
	if err != nil {
		return err
	}
	defer func() { _ = subscription.Close() }()
	// This stands for whatever was written while there was no subscription.
	s.changed.Fire()
	for {
		message := subscription.Recv()
		switch {
		case message.SubscriptionDropped != nil:
			return message.SubscriptionDropped.Error
		// The server may confirm a subscription before it fixes where that begins; CaughtUp comes after.
		case message.EventAppeared != nil, message.CaughtUp != nil:
			s.changed.Fire()
		}
	}
}
