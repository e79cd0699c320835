// Package redisstream carries clicks between processes, with Watermill on Redis Streams.
package redisstream

import (
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ThreeDotsLabs/watermill-redisstream/pkg/redisstream"
	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/redis/go-redis/v9"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/redisconn"
)

// A Stream is one log's click messages. It is a message.Publisher. Its keys are named after the log's identity,
// so waiting clicks outlive a restore, and no log can read another's.
type Stream struct {
	client    redis.UniversalClient
	publisher *redisstream.Publisher
	logger    *slog.Logger
	prefix    string
	maxBytes  int64
	lag       atomic.Int64

	// infoForbidden means that Redis has refused INFO, so its memory limit and its replicas are unknown.
	infoForbidden atomic.Bool

	// epochPrefixes begin the keys of streams that were named after the log's later epochs. See gather.
	epochPrefixes []string

	mu       sync.Mutex
	measured time.Time
	// room is the bytes that are left, of which the last keptForClicks are not for refused visits.
	room, keptForClicks int64
}

// New makes a Stream that stops taking clicks at maxBytes, or at half of Redis's maxmemory if that is known and
// less. It does not need Redis to be up, and leaves the client for its caller to close.
func New(client redis.UniversalClient, ledger domain.Ledger, maxBytes int64, logger *slog.Logger) (*Stream, error) {
	const prefix = "linkledger:{%s}:"
	stream := &Stream{
		client:   client,
		logger:   logger,
		prefix:   fmt.Sprintf(prefix, ledger.ID),
		maxBytes: maxBytes,
	}
	for _, epoch := range ledger.Epochs {
		if domain.LogID(epoch) != ledger.ID {
			stream.epochPrefixes = append(stream.epochPrefixes, fmt.Sprintf(prefix, epoch))
		}
	}
	// No Maxlen: it would make room by discarding messages that nobody has read.
	config := redisstream.PublisherConfig{Client: client, Marshaller: entries{}}
	if redisconn.FailsOver(client) {
		config.Client = replicatingClient{UniversalClient: client, stream: stream}
	}
	var err error
	stream.publisher, err = redisstream.NewPublisher(config, nil)
	return stream, err
}

func (s *Stream) key(topic string) string { return s.prefix + topic }

// Publish implements message.Publisher. At the size cap, or when Redis is out of memory, it refuses clicks with
// clicks.ErrFull.
func (s *Stream) Publish(topic string, messages ...*message.Message) error {
	for _, msg := range messages {
		if topic == clicks.Topic {
			if err := s.takeRoom(msg); err != nil {
				return err
			}
		}
		err := s.publisher.Publish(s.key(topic), msg)
		if topic == clicks.Topic && redis.IsOOMError(err) {
			return fmt.Errorf("%w: %w", clicks.ErrFull, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Close implements message.Publisher. There is nothing of its own to close.
func (*Stream) Close() error { return nil }

// entries is the form of a message in Redis. Unlike Watermill's own it can read any entry,
// since one that it refused would end the subscription before it could be set aside.
type entries struct{}

func (entries) Marshal(_ string, msg *message.Message) (map[string]any, error) {
	values := map[string]any{redisstream.UUIDHeaderKey: msg.UUID, "payload": []byte(msg.Payload)}
	if reason := msg.Metadata.Get(clicks.PoisonReason); reason != "" {
		values[clicks.PoisonReason] = reason
	}
	return values, nil
}

func (entries) Unmarshal(values map[string]any) (*message.Message, error) {
	id, _ := values[redisstream.UUIDHeaderKey].(string)
	payload, present := values["payload"].(string)
	if !present {
		payload = fmt.Sprint(values) // so that the poison queue shows what it was
	}
	return message.NewMessage(id, []byte(payload)), nil
}
