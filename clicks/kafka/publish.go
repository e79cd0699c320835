package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/clicks"
)

// maxBatchBytes is half of a broker's default limit, so that a message also fits the poison queue with its reason.
const maxBatchBytes = 512 << 10

// Publish implements message.Publisher. It returns once every in-sync replica has the messages.
// It refuses refused visits with clicks.ErrFull when they have used their share, and never refuses clicks so.
func (s *Stream) Publish(topic string, messages ...*message.Message) error {
	for _, msg := range messages {
		if err := s.publish(topic, msg); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stream) publish(topic string, msg *message.Message) error {
	ctx, cancel := context.WithTimeout(msg.Context(), requestTimeout)
	defer cancel()
	switch {
	case topic == clicks.PoisonTopic:
		return s.use(ctx, func() error { return s.setAside(ctx, msg) })
	case topic != clicks.Topic:
		return fmt.Errorf("the click stream has no topic %q", topic)
	case clicks.IsRefusedVisits(msg):
		if err := s.refusals.checkRoom(ctx, s.committed); err != nil {
			return err
		}
		return s.use(ctx, func() error { return s.writeBatch(ctx, msg.Payload, s.refusals.add) })
	}
	return s.use(ctx, func() error { return s.writeBatch(ctx, msg.Payload, func(*kgo.Record) {}) })
}

// writeBatch writes a batch, in several parts if it is too large, and gives each record to written. The clicks keep
// their IDs, so those that are written again after a failure count once.
func (s *Stream) writeBatch(ctx context.Context, batch []byte, written func(*kgo.Record)) error {
	if len(batch) > maxBatchBytes {
		if halves := halve(batch); halves != nil {
			return s.writeHalves(ctx, halves, written)
		}
	}
	record := s.newRecord(s.topics.clicks, nil, batch)
	err := s.topics.write(ctx, record)
	if err == nil {
		written(record)
	}
	if isTooLarge(err) {
		if halves := halve(batch); halves != nil {
			return s.writeHalves(ctx, halves, written)
		}
	}
	return err
}

func (s *Stream) writeHalves(ctx context.Context, halves [][]byte, written func(*kgo.Record)) error {
	for _, half := range halves {
		if err := s.writeBatch(ctx, half, written); err != nil {
			return err
		}
	}
	return nil
}

// halve gives two batches with the clicks of one. It gives nil for a batch of one click, or one that cannot be read.
func halve(batch []byte) [][]byte {
	all, err := clicks.Decode(nil, batch)
	if err != nil || len(all) < 2 {
		return nil
	}
	middle := len(all) / 2
	return [][]byte{clicks.Encode(all[:middle]), clicks.Encode(all[middle:])}
}

func isTooLarge(err error) bool {
	return errors.Is(err, kerr.MessageTooLarge) || errors.Is(err, kerr.RecordListTooLarge)
}
