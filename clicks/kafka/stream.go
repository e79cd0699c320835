// Package kafka carries clicks between processes, as a Watermill publisher and subscriber on Kafka.
package kafka

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"linkledger/domain"
)

const (
	// logHeader names the log that a record belongs to.
	logHeader = "linkledger-log"
	// requestTimeout bounds one publication, and one look at the backlog.
	requestTimeout = 5 * time.Second
)

// Config is what a Stream needs.
type Config struct {
	Log domain.LogID
	// MaxBytes bounds only refused visits: see refusalShare. Clicks are bounded by the topic's retention.
	MaxBytes int64
	// Check, if set, must pass before the first use and after any failure, since the cluster may be another by then.
	Check  func(context.Context) error
	Logger *slog.Logger
}

// A Stream is one log's click messages. It is a clicks.Stream and a message.Subscriber.
//
// Each record names its log, and each log has a consumer group of its own. So even two logs that got past the label
// of one topic would neither count nor take each other's clicks.
type Stream struct {
	topics *Topics
	config Config
	group  string
	// stuckAfter is how long a subscription waits for an acknowledgement before it leaves its partitions to others.
	stuckAfter time.Duration

	// ready means that the check has passed and the topics exist, and that nothing has failed since.
	ready            atomic.Bool
	agreedOnKeyPlace atomic.Bool
	// readFailing means that a failure to read has been logged, and nothing has been read since.
	readFailing atomic.Bool
	lag         atomic.Int64
	expired     atomic.Uint64
	refusals    refusalShare

	lastPoisonCount atomic.Pointer[poisonCount]
}

// NewStream makes a Stream. It does not need Kafka to be up, and leaves the topics for its caller to close.
func NewStream(topics *Topics, config Config) *Stream {
	return &Stream{
		topics:     topics,
		config:     config,
		group:      topics.clicks + "." + string(config.Log),
		stuckAfter: defaultStuckAfter,
		refusals:   refusalShare{limit: config.MaxBytes / refusedParts},
	}
}

// Address gives the address that the topics were opened with.
func (s *Stream) Address() Address { return s.topics.address }

// Close implements message.Publisher and message.Subscriber. A subscription is ended through its context.
func (*Stream) Close() error { return nil }

// use does some work once the stream is ready.
func (s *Stream) use(ctx context.Context, work func() error) error {
	if err := s.makeReady(ctx); err != nil {
		return err
	}
	err := work()
	if err != nil {
		s.ready.Store(false)
	}
	return err
}

func (s *Stream) makeReady(ctx context.Context) error {
	if s.ready.Load() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if s.config.Check != nil {
		if err := s.config.Check(ctx); err != nil {
			return err
		}
	}
	err := s.topics.createMissing(ctx)
	s.ready.Store(err == nil)
	return err
}

func (s *Stream) newRecord(topic string, key, value []byte) *kgo.Record {
	return &kgo.Record{
		Topic: topic, Key: key, Value: value,
		Headers: []kgo.RecordHeader{{Key: logHeader, Value: []byte(s.config.Log)}},
	}
}

// isOurs is false for a record of another log. One that names no log counts as ours, so that it is not lost unseen.
func (s *Stream) isOurs(record *kgo.Record) bool {
	log := domain.LogID(header(record, logHeader))
	return log == "" || log == s.config.Log
}
