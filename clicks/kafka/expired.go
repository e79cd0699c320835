package kafka

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
)

// Expired counts the messages that Deliver has found to be gone: Kafka deleted them before they were stored.
func (s *Stream) Expired() uint64 { return s.expired.Load() }

// noticeExpired reports a gap between what is stored of a partition and the first record that has now been fetched.
func (s *subscription) noticeExpired(ctx context.Context, fetched kgo.FetchTopicPartition) {
	if len(fetched.Records) == 0 {
		return
	}
	// Marks are read first, since a mark disappears once it is committed.
	marked := s.client.MarkedOffsets()[fetched.Topic][fetched.Partition].Offset
	committed := s.client.CommittedOffsets()[fetched.Topic][fetched.Partition].Offset
	missing := min(fetched.Records[0].Offset, fetched.LogStartOffset) - max(marked, committed, 0)
	// The client forgets both offsets when the partition goes to another member.
	_, stillAssigned := s.client.UncommittedOffsets()[fetched.Topic][fetched.Partition]
	if missing <= 0 || !stillAssigned {
		return
	}
	s.expired.Add(uint64(missing))
	s.config.Logger.ErrorContext(ctx, "Kafka deleted click messages before they were stored; "+
		"raise the topic's retention", "topic", fetched.Topic, "partition", fetched.Partition, "messages", missing)
}
