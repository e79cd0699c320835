package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kgo"
)

// A KeyPlace is where the processes of a topic share the visitors' key. Only the place's name is written to Kafka.
type KeyPlace string

// The places, as the option visitor-key names them.
const (
	KeyInRedis      KeyPlace = "redis"
	KeyInClickHouse KeyPlace = "clickhouse"
	KeyInFolder     KeyPlace = "folder"
)

// KeyPlaces lists the places, the preferred one first.
func KeyPlaces() []KeyPlace { return []KeyPlace{KeyInRedis, KeyInClickHouse, KeyInFolder} }

// The keys of the label topic's records that name a place. The first offer holds, until a place is chosen.
const (
	placeOffered = "visitor-key-place:offered"
	placeChosen  = "visitor-key-place:chosen"
)

// ErrOtherKeyPlace means that two processes would use different keys, and so count one visitor as two.
var ErrOtherKeyPlace = errors.New("visitors would count twice")

// AgreeOnKeyPlace records this process's place if none is recorded, and is ErrOtherKeyPlace if another one is.
// A place that the address names replaces the record instead, but only once, so that two processes do not take turns.
func (s *Stream) AgreeOnKeyPlace(ctx context.Context, place KeyPlace) error {
	return s.use(ctx, func() error {
		recorded, err := s.recordedKeyPlace(ctx)
		if err != nil {
			return err
		}
		mayChoose := s.topics.address.KeyPlace == place && !s.agreedOnKeyPlace.Load()
		if recorded == "" || (recorded != place && mayChoose) {
			if recorded, err = s.recordKeyPlace(ctx, place, mayChoose); err != nil {
				return err
			}
		}
		if recorded != place {
			return fmt.Errorf("%w: this topic's processes share the visitors' key in %s, but this one would use %s. "+
				"Give it the same --redis and --clickhouse as the others, or add visitor-key=%s to the address "+
				"in every redirect process", ErrOtherKeyPlace, recorded, place, place)
		}
		s.agreedOnKeyPlace.Store(true)
		return nil
	})
}

// recordKeyPlace gives the place that holds afterwards, which may be that of a process that wrote at the same time.
func (s *Stream) recordKeyPlace(ctx context.Context, place KeyPlace, chosen bool) (KeyPlace, error) {
	key := placeOffered
	if chosen {
		key = placeChosen
	}
	if err := s.topics.write(ctx, s.newRecord(s.topics.label, []byte(key), []byte(place))); err != nil {
		return "", err
	}
	return s.recordedKeyPlace(ctx)
}

func (s *Stream) recordedKeyPlace(ctx context.Context) (place KeyPlace, err error) {
	err = s.topics.readAll(ctx, s.topics.label, func(record *kgo.Record) {
		key := string(record.Key)
		if s.isOurs(record) && (key == placeChosen || (key == placeOffered && place == "")) {
			place = KeyPlace(record.Value)
		}
	})
	return place, err
}
