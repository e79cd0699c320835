package redisstream

import (
	"errors"
	"log/slog"
	"strings"
	"testing"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/streamtest"
)

type fixture struct {
	*Stream
	streamtest.Rig

	t     *testing.T
	redis *services.Redis
}

func setUp(t *testing.T, maxBytes int64) fixture {
	t.Helper()
	t.Parallel()
	return open(t, services.StartRedis(t), domain.Ledger{ID: "first"}, maxBytes)
}

func open(t *testing.T, redis *services.Redis, ledger domain.Ledger, maxBytes int64) fixture {
	t.Helper()
	stream, err := New(redis.Client, ledger, maxBytes, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return fixture{Stream: stream, Rig: streamtest.NewRig(t, stream), t: t, redis: redis}
}

func TestTheStreamsContract(t *testing.T) {
	streamtest.Run(t, func(t *testing.T) streamtest.Server {
		redis := services.StartRedis(t)
		return streamtest.Server{
			Open: func(log domain.LogID, maxBytes int64) clicks.Stream {
				return open(t, redis, domain.Ledger{ID: log}, maxBytes).Stream
			},
			Stop:  redis.Kill,
			Start: redis.Start,
			Wipe:  func() { redis.Do("FLUSHALL") },
		}
	})
}

func TestAnEntryWithNoPayloadIsSetAsideWhole(t *testing.T) {
	f := setUp(t, 1<<20)
	f.redis.Do("XADD", f.key(clicks.Topic), "*", "no", "payload")
	f.Work()
	f.AwaitStored(f.Send())
	poisoned, err := f.Poisoned(t.Context())
	if err != nil || len(poisoned) != 1 || !strings.Contains(poisoned[0].Payload, "no:payload") {
		t.Errorf("the poison queue holds %v, %v", poisoned, err)
	}
}

func TestAtItsCapTheStreamRefusesNewClicksAndKeepsTheOld(t *testing.T) {
	for name, limit := range map[string]struct {
		own, redis int64
	}{"its own": {2 << 20, 0}, "half of Redis's": {1 << 30, 4 << 20}} {
		t.Run(name, func(t *testing.T) {
			f := setUp(t, limit.own)
			if limit.redis > 0 {
				f.redis.Do("ACL", "SETUSER", "linkledger", "+info")
				f.redis.Do("CONFIG", "SET", "maxmemory", limit.redis)
			}
			var ids []uuid.UUID
			id, err := f.TrySend()
			for ; err == nil && len(ids) < 1000; id, err = f.TrySend() {
				ids = append(ids, id)
			}
			// A message is about 12 KB.
			if !errors.Is(err, clicks.ErrFull) || len(ids) < 100 || len(ids) > 200 {
				t.Fatalf("after %d messages: %v", len(ids), err)
			}
			f.Work()
			f.AwaitStored(ids...)
			f.AwaitStored(f.Send())
		})
	}
}

// Without INFO the stream cannot know Redis's limit, and so may reach it.
func TestAWorkerEmptiesAStreamThatHasFilledRedis(t *testing.T) {
	f := setUp(t, 1<<30)
	var ids []uuid.UUID
	for range 400 {
		ids = append(ids, f.Send())
	}
	f.redis.Do("CONFIG", "SET", "maxmemory", 4<<20)
	if _, err := f.TrySend(); !errors.Is(err, clicks.ErrFull) {
		t.Fatalf("with Redis full: %v", err)
	}
	f.Work()
	f.AwaitStored(ids...)
	f.AwaitStored(f.Send())
}
