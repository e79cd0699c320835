package redisstream

import (
	"context"

	"github.com/redis/go-redis/v9"

	"linkledger/clicks"
)

// gatherBatch is how many messages are moved at a time. Each may hold 10,000 clicks.
const gatherBatch = 20

// gather moves into the log's streams whatever waits under the name of one of its later epochs. Streams were once
// named after the epoch, so a restored log may have clicks there.
func (s *Stream) gather(ctx context.Context) error {
	for _, prefix := range s.epochPrefixes {
		for _, topic := range []string{clicks.Topic, clicks.PoisonTopic} {
			if err := s.moveAll(ctx, prefix+topic, s.key(topic)); err != nil {
				return err
			}
		}
	}
	return nil
}

// moveAll adds each message before it deletes it. A failure in between leaves the message twice, which counts once.
func (s *Stream) moveAll(ctx context.Context, from, to string) error {
	for {
		waiting, err := s.client.XRangeN(ctx, from, "-", "+", gatherBatch).Result()
		if err != nil || len(waiting) == 0 {
			return err
		}
		for _, entry := range waiting {
			if err := s.client.XAdd(ctx, &redis.XAddArgs{Stream: to, Values: entry.Values}).Err(); err != nil {
				return err
			}
			if err := s.client.XDel(ctx, from, entry.ID).Err(); err != nil {
				return err
			}
		}
	}
}
