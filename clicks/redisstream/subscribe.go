package redisstream

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/ThreeDotsLabs/watermill-redisstream/pkg/redisstream"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/redis/go-redis/v9"

	"linkledger/clicks"
)

const (
	group = "store"
	// subscriptions is more than one because each hands over one message at a time.
	subscriptions = 2
	// claimAfter is how long a message may go unacknowledged before another worker takes it. If the first is only slow,
	// the click still counts once.
	claimAfter      = 5 * time.Second
	repeatInterval  = time.Second
	maintainTimeout = 5 * time.Second
)

// Deliver gives the stream's messages to consume until the context ends, through any outage. Any number of workers may
// share the stream.
func (s *Stream) Deliver(ctx context.Context, consume func(context.Context, <-chan *message.Message)) {
	var running sync.WaitGroup
	for range subscriptions {
		running.Go(func() { s.repeat(ctx, "read", func() error { return s.subscribe(ctx, consume) }) })
	}
	s.repeat(ctx, "trim", func() error { return s.maintain(ctx) })
	running.Wait()
}

// repeat runs work again and again until the context ends, whether or not it fails. It logs each outage once.
func (s *Stream) repeat(ctx context.Context, verb string, work func() error) {
	for failing := false; ctx.Err() == nil; {
		err := work()
		if err != nil && !failing && ctx.Err() == nil {
			s.logger.WarnContext(ctx, "cannot "+verb+" the click stream, and will keep trying", "error", err)
		}
		failing = err != nil
		select {
		case <-time.After(repeatInterval):
		case <-ctx.Done():
		}
	}
}

func (s *Stream) subscribe(ctx context.Context, consume func(context.Context, <-chan *message.Message)) error {
	// The subscriber is ended through its context: its Close would close the client, which is shared.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	subscriber, err := redisstream.NewSubscriber(redisstream.SubscriberConfig{
		Client:                        groupClient{s.client},
		Unmarshaller:                  entries{},
		ConsumerGroup:                 group,
		BlockTime:                     time.Second,
		DisableIndefiniteInitialBlock: true,
		ClaimInterval:                 time.Second,
		MaxIdleTime:                   claimAfter,
	}, nil)
	if err != nil {
		return err
	}
	messages, err := subscriber.Subscribe(ctx, s.key(clicks.Topic))
	if err == nil {
		consume(ctx, messages)
	}
	return err
}

// maintain does what Watermill leaves undone: it makes the consumer group again if Redis has lost it,
// and deletes the messages that have been acknowledged.
func (s *Stream) maintain(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, maintainTimeout)
	defer cancel()
	lag, err := s.trimStored(ctx)
	if err != nil {
		return err
	}
	s.lag.Store(lag.Milliseconds())
	return s.gather(ctx)
}

// trimStored deletes what has been acknowledged, and gives the age of the oldest message that is left.
func (s *Stream) trimStored(ctx context.Context) (time.Duration, error) {
	key := s.key(clicks.Topic)
	if err := createGroup.Run(ctx, s.client, []string{key}, group, "0").Err(); err != nil {
		return 0, err
	}
	millis, err := trim.Run(ctx, s.client, []string{key}, group).Int64()
	if err != nil {
		return 0, fmt.Errorf("trim: %w", err)
	}
	return time.Duration(millis) * time.Millisecond, nil
}

// trim keeps everything from the oldest message that is pending or undelivered, and gives that one's age in
// milliseconds.
var trim = redis.NewScript(`
	local keep = redis.call('XPENDING', KEYS[1], ARGV[1])[2]
	for _, info in ipairs(redis.call('XINFO', 'GROUPS', KEYS[1])) do
		local fields = {}
		for i = 1, #info, 2 do fields[info[i]] = info[i + 1] end
		if not keep and fields['name'] == ARGV[1] then
			local time, sequence = string.match(fields['last-delivered-id'], '(%d+)-(%d+)')
			keep = time .. '-' .. (sequence + 1)
		end
	end
	redis.call('XTRIM', KEYS[1], 'MINID', keep)
	local oldest, now = redis.call('XRANGE', KEYS[1], '-', '+', 'COUNT', 1)[1], redis.call('TIME')
	return oldest and now[1] * 1000 + now[2] / 1000 - string.match(oldest[1], '%d+') or 0`)

// Lag is the age of the oldest message that is not yet stored, as last seen by Deliver.
func (s *Stream) Lag() time.Duration { return time.Duration(s.lag.Load()) * time.Millisecond }
