package kafka

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/clicks"
)

const (
	// sessionTimeout is how long a dead worker keeps its partitions. Brokers allow no less by default.
	sessionTimeout    = 6 * time.Second
	heartbeatInterval = 500 * time.Millisecond
	commitInterval    = 100 * time.Millisecond
	// fetchWait bounds how long a partition that has just been assigned waits behind a fetch of the others.
	fetchWait    = 500 * time.Millisecond
	fetchBytes   = 4 << 20
	leaveTimeout = time.Second
	// defaultStuckAfter is longer than a consumer gives one try at storing, so a store that is only slow is waited for.
	defaultStuckAfter = 45 * time.Second
)

var errNotStored = errors.New("a message was not stored, so its partition is left to other workers for now")

// A subscription is one member of the log's consumer group.
//
// It hands over every record that it polls, in order, and marks a record only once it is acknowledged. Only marks are
// committed. So whenever a rebalance comes, it can repeat a record but never skip one.
type subscription struct {
	*Stream

	client   *kgo.Client
	messages chan *message.Message
}

// Subscribe implements message.Subscriber, for clicks.Topic. It hands over one message at a time. The channel closes
// when the context ends, when Kafka fails, or when a message is not acknowledged, which is then delivered again.
func (s *Stream) Subscribe(ctx context.Context, topic string) (<-chan *message.Message, error) {
	if topic != clicks.Topic {
		return nil, fmt.Errorf("the click stream cannot deliver the topic %q", topic)
	}
	if err := s.makeReady(ctx); err != nil {
		return nil, err
	}
	sub := &subscription{Stream: s, messages: make(chan *message.Message)}
	// The client outlives the context by a moment, to commit and to leave the group.
	clientCtx, abandon := context.WithCancel(context.WithoutCancel(ctx))
	var err error
	sub.client, err = s.topics.newClient(
		kgo.WithContext(clientCtx),
		kgo.ConsumerGroup(s.group),
		kgo.ConsumeTopics(s.topics.clicks),
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
		kgo.AutoCommitMarks(),
		kgo.AutoCommitInterval(commitInterval),
		kgo.SessionTimeout(sessionTimeout),
		kgo.HeartbeatInterval(heartbeatInterval),
		kgo.FetchMaxWait(fetchWait),
		kgo.FetchMaxBytes(fetchBytes),
	)
	if err != nil {
		abandon()
		return nil, err
	}
	go func() {
		defer close(sub.messages)
		defer abandon()
		s.warnOfReading(ctx, sub.run(ctx))
		s.ready.Store(false)
		timer := time.AfterFunc(leaveTimeout, abandon)
		defer timer.Stop()
		sub.client.Close()
	}()
	return sub.messages, nil
}

// run hands over records until something fails, or the context ends.
func (s *subscription) run(ctx context.Context) error {
	for {
		fetches := s.client.PollFetches(ctx)
		if err := s.failureOf(ctx, fetches); err != nil {
			return err
		}
		fetches.EachPartition(func(fetched kgo.FetchTopicPartition) { s.noticeExpired(ctx, fetched) })
		for record := range fetches.RecordsAll() {
			if err := s.handOver(ctx, record); err != nil {
				return err
			}
			s.client.MarkCommitRecords(record) // It ignores a partition that has gone to another member.
			s.readFailing.Store(false)
		}
	}
}

// failureOf gives the error that ends the subscription, if any. A partition that has lost its end is only logged: the
// client goes on from where the loss began, whereas a new one would meet the same loss again, and never get past it.
func (s *subscription) failureOf(ctx context.Context, fetches kgo.Fetches) error {
	for _, failure := range fetches.Errors() {
		if _, lostItsEnd := errors.AsType[*kgo.ErrDataLoss](failure.Err); !lostItsEnd {
			return s.topics.explain("read", s.topics.clicks, failure.Err)
		}
		s.config.Logger.ErrorContext(ctx, "Kafka has lost the end of a partition, and with it any clicks "+
			"that were not yet stored", "error", failure.Err)
	}
	return nil
}

// handOver waits until a record is acknowledged. It gives up in the end, since the fault may be this worker's alone.
func (s *subscription) handOver(ctx context.Context, record *kgo.Record) error {
	if !s.isOurs(record) {
		return nil
	}
	// The ID is the same at each delivery. The time tells it from that of a topic that was since made again.
	id := fmt.Sprintf("%d-%d-%d", record.Timestamp.UnixMilli(), record.Partition, record.Offset)
	msg := message.NewMessageWithContext(ctx, id, record.Value)
	select {
	case s.messages <- msg:
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case <-msg.Acked():
		return nil
	case <-msg.Nacked():
		return errNotStored
	case <-time.After(s.stuckAfter):
		return errNotStored
	case <-ctx.Done():
		return ctx.Err()
	}
}
