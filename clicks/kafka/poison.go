package kafka

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/clicks"
)

// The poison queue is a compacted topic, so nothing in it expires. A record's key is the message's ID, and a record
// with no value deletes the message.

// setAside writes a message to the poison queue. Of one that is too large it keeps the beginning, since refusing it
// would hold up every click behind it.
func (s *Stream) setAside(ctx context.Context, msg *message.Message) error {
	for size := len(msg.Payload); ; size /= 2 {
		reason := msg.Metadata.Get(clicks.PoisonReason)
		if size < len(msg.Payload) {
			reason += fmt.Sprintf("; only %d of its %d bytes fit the poison queue", size, len(msg.Payload))
		}
		value := append([]byte{}, msg.Payload[:size]...) // Never nil, which would mean a deletion.
		record := s.newRecord(s.topics.poison, []byte(msg.UUID), value)
		record.Headers = append(record.Headers, kgo.RecordHeader{Key: clicks.PoisonReason, Value: []byte(reason)})
		if err := s.topics.write(ctx, record); !isTooLarge(err) || size == 0 {
			return err
		}
	}
}

// Poisoned implements clicks.Stream.
func (s *Stream) Poisoned(ctx context.Context) ([]clicks.Poisoned, error) {
	kept := map[string]*kgo.Record{}
	err := s.readPoison(ctx,
		func(id string, record *kgo.Record) { kept[id] = record },
		func(id string) { delete(kept, id) })
	if err != nil {
		return nil, err
	}
	var list []clicks.Poisoned
	byOffset := func(a, b *kgo.Record) int { return cmp.Compare(a.Offset, b.Offset) }
	for _, record := range slices.SortedFunc(maps.Values(kept), byOffset) {
		list = append(list, clicks.Poisoned{
			ID: string(record.Key), Reason: header(record, clicks.PoisonReason), Payload: string(record.Value),
		})
	}
	return list, nil
}

// A poisonCount is how many messages the queue held when its topic had a span.
type poisonCount struct {
	span     span
	messages int64
}

// countPoisoned runs in a serving process, so it holds no payloads, and reads the queue only if that has changed.
func (s *Stream) countPoisoned(ctx context.Context) (int64, error) {
	var spans map[int32]span
	err := s.use(ctx, func() (err error) {
		spans, err = s.topics.spans(ctx, s.topics.poison)
		return err
	})
	if err != nil {
		return 0, err
	}
	if last := s.lastPoisonCount.Load(); last != nil && last.span == spans[0] {
		return last.messages, nil
	}
	kept := map[string]bool{}
	err = s.readPoison(ctx,
		func(id string, _ *kgo.Record) { kept[id] = true },
		func(id string) { delete(kept, id) })
	if err != nil {
		return 0, err
	}
	count := poisonCount{span: spans[0], messages: int64(len(kept))}
	s.lastPoisonCount.Store(&count)
	return count.messages, nil
}

// readPoison goes through the queue's history, in order.
func (s *Stream) readPoison(ctx context.Context, added func(string, *kgo.Record), deleted func(string)) error {
	return s.use(ctx, func() error {
		return s.topics.readAll(ctx, s.topics.poison, func(record *kgo.Record) {
			switch {
			case !s.isOurs(record):
			case record.Value == nil:
				deleted(string(record.Key))
			default:
				added(string(record.Key), record)
			}
		})
	})
}

// Replay implements clicks.Stream.
func (s *Stream) Replay(ctx context.Context, poisoned clicks.Poisoned) error {
	// In this order, a failure in between leaves the message twice, which counts once.
	msg := message.NewMessageWithContext(ctx, poisoned.ID, []byte(poisoned.Payload))
	if err := s.Publish(clicks.Topic, msg); err != nil {
		return err
	}
	return s.Discard(ctx, poisoned)
}

// Discard implements clicks.Stream. The bytes stay in the topic until Kafka compacts it.
func (s *Stream) Discard(ctx context.Context, poisoned clicks.Poisoned) error {
	return s.use(ctx, func() error {
		return s.topics.write(ctx, s.newRecord(s.topics.poison, []byte(poisoned.ID), nil))
	})
}

// WarnOfEviction implements clicks.Stream. It warns of a poison queue that someone else created with a retention.
// It says nothing if the topic's settings cannot be read, as that needs a right of its own.
func (s *Stream) WarnOfEviction(ctx context.Context) {
	described, err := s.topics.admin.DescribeTopicConfigs(ctx, s.topics.poison)
	if err != nil || len(described) != 1 {
		return
	}
	settings := map[string]string{}
	for _, setting := range described[0].Configs {
		settings[setting.Key] = setting.MaybeValue()
	}
	limited := settings["retention.ms"] != unlimited || settings["retention.bytes"] != unlimited
	if limited && strings.Contains(settings["cleanup.policy"], "delete") {
		s.config.Logger.WarnContext(ctx, "Kafka's retention will delete messages from the poison queue; "+
			"set the topic's cleanup.policy to compact", "topic", s.topics.poison)
	}
}
