package kafka

import (
	"cmp"
	"context"
	"errors"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

const pageBytes = 1 << 20

// A span is the offsets that a partition holds: from start, and up to but not including end.
type span struct {
	start, end int64
}

// spans gives the span of each partition of a topic.
func (t *Topics) spans(ctx context.Context, topic string) (map[int32]span, error) {
	starts, err := t.admin.ListStartOffsets(ctx, topic)
	if err := cmp.Or(err, starts.Error()); err != nil {
		return nil, t.explain("measure", topic, err)
	}
	ends, err := t.admin.ListEndOffsets(ctx, topic)
	if err := cmp.Or(err, ends.Error()); err != nil {
		return nil, t.explain("measure", topic, err)
	}
	spans := map[int32]span{}
	for partition, end := range ends[topic] {
		spans[partition] = span{start: starts[topic][partition].Offset, end: end.Offset}
	}
	return spans, nil
}

// readAll gives each record in a topic's first partition to use, in order.
func (t *Topics) readAll(ctx context.Context, topic string, use func(*kgo.Record)) error {
	detail, err := t.describe(ctx, topic)
	if err != nil {
		return err
	}
	spans, err := t.spans(ctx, topic)
	if err != nil {
		return err
	}
	for offset := spans[0].start; offset < spans[0].end; {
		records, next, err := t.fetch(ctx, detail, 0, offset, pageBytes)
		if err != nil || next == offset { // Compaction can leave nothing before the end.
			return err
		}
		for _, record := range records {
			use(record)
		}
		offset = next
	}
	return nil
}

// fetch reads from an offset on, and gives the offset to read next. The first batch comes whole, whatever its size.
// It is one request on the open connection, where a consumer would need connections of its own.
func (t *Topics) fetch(
	ctx context.Context, topic kadm.TopicDetail, partition int32, offset int64, maxBytes int32,
) (records []*kgo.Record, next int64, err error) {
	wanted := kmsg.NewFetchRequestTopicPartition()
	wanted.Partition = partition
	wanted.FetchOffset = offset
	wanted.PartitionMaxBytes = maxBytes
	request := kmsg.NewPtrFetchRequest()
	request.Topics = []kmsg.FetchRequestTopic{
		{Topic: topic.Topic, TopicID: topic.ID, Partitions: []kmsg.FetchRequestTopicPartition{wanted}},
	}
	response, err := request.RequestWith(ctx, t.client.Broker(int(topic.Partitions[partition].Leader)))
	if err == nil {
		err = kerr.ErrorForCode(response.ErrorCode)
	}
	if err == nil && (len(response.Topics) != 1 || len(response.Topics[0].Partitions) != 1) {
		err = errors.New("the broker's answer lacks the partition")
	}
	if err != nil {
		return nil, 0, t.explain("read", topic.Topic, err)
	}
	options := kgo.ProcessFetchPartitionOpts{Offset: offset, Topic: topic.Topic, Partition: partition}
	page, next := kgo.ProcessFetchPartition(options, &response.Topics[0].Partitions[0], kgo.DefaultDecompressor(), nil)
	return page.Records, next, t.explain("read", topic.Topic, page.Err)
}

// header gives the value of a record's header, or "" if it has none.
func header(record *kgo.Record, key string) string {
	for _, header := range record.Headers {
		if header.Key == key {
			return string(header.Value)
		}
	}
	return ""
}
