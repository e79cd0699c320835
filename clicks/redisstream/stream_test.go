package redisstream

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// A sink is the far end of the stream. It remembers IDs, and can be out of order.
type sink struct {
	clicks.Store
	down  atomic.Bool
	tries atomic.Int32
	ids   sync.Map
}

func (s *sink) Add(_ context.Context, batch []clicks.Click) (int, error) {
	s.tries.Add(1)
	if s.down.Load() {
		return 0, clicks.ErrUnavailable
	}
	for _, click := range batch {
		s.ids.Store(click.ID, true)
	}
	return 0, nil
}

type fixture struct {
	*Stream
	t     *testing.T
	redis *services.Redis
	sink  *sink
}

func setUp(t *testing.T, maxBytes int64) fixture {
	t.Helper()
	t.Parallel()
	f := fixture{t: t, redis: services.StartRedis(t), sink: &sink{}}
	var err error
	f.Stream, err = New(f.redis.Client, domain.Ledger{ID: "first"}, maxBytes, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func (f fixture) work() (stop func()) {
	ctx, cancel := context.WithCancel(f.t.Context())
	var running sync.WaitGroup
	running.Go(func() { f.Deliver(ctx, (&clicks.Consumer{Store: f.sink, Poison: f.Stream, Logger: f.logger}).Consume) })
	stop = func() { cancel(); running.Wait() }
	f.t.Cleanup(stop)
	return stop
}

func (f fixture) try() (uuid.UUID, error) {
	click := clicks.Click{ID: uuid.New(), Code: "menu", Time: time.Now()}
	payload := clicks.Encode(slices.Repeat([]clicks.Click{click}, 600))
	return click.ID, f.Publish(clicks.Topic, message.NewMessage("id", payload))
}

func (f fixture) publish() (id uuid.UUID) {
	f.t.Helper()
	testlog.Eventually(f.t, "a click is published", func() bool {
		var err error
		id, err = f.try()
		return err == nil
	})
	return id
}

func (f fixture) length() int64 { return f.redis.Client.XLen(f.t.Context(), f.key(clicks.Topic)).Val() }

func (f fixture) awaitStored(ids ...uuid.UUID) {
	f.t.Helper()
	for _, id := range ids {
		testlog.Eventually(f.t, "a click is stored", func() bool { _, stored := f.sink.ids.Load(id); return stored })
	}
	testlog.Eventually(f.t, "the stream is trimmed", func() bool { return f.length() == 0 && f.Lag() == 0 })
}

func TestWhatADeadWorkerHadNotStoredIsKeptAndGoesToAnother(t *testing.T) {
	f := setUp(t, 1<<20)
	f.sink.down.Store(true)
	var ids []uuid.UUID
	for range 12 {
		ids = append(ids, f.publish())
	}
	stop := f.work()
	testlog.Eventually(
		t,
		"it has retried, and trimmed twice",
		func() bool { return f.sink.tries.Load() > 4 && f.Lag() > 2*repeatInterval },
	)
	stop()
	if f.length() != 12 {
		t.Errorf("%d of 12 messages are left", f.length())
	}
	f.sink.down.Store(false)
	f.work()
	f.awaitStored(ids...)
}

func TestDeliveryGoesOnAfterRedisLosesTheStreamOrWasDownAtTheStart(t *testing.T) {
	f := setUp(t, 1<<20)
	f.redis.Kill()
	f.work()
	f.redis.Start()
	f.awaitStored(f.publish())
	f.redis.Do("FLUSHALL")
	f.awaitStored(f.publish())
}

func TestBadMessagesAreSetAsideAndHoldNothingUp(t *testing.T) {
	f := setUp(t, 1<<20)
	f.redis.Do("XADD", f.key(clicks.Topic), "*", "no", "payload")
	for _, payload := range []string{"\x02", "\x01\x05", string(clicks.Encode([]clicks.Click{{Code: "menu"}}))} {
		f.redis.Do("XADD", f.key(clicks.Topic), "*", "payload", payload)
	}
	f.work()
	f.awaitStored(f.publish())
	poisoned, err := f.Poisoned(t.Context())
	all := fmt.Sprint(poisoned)
	for _, want := range []string{
		"no:payload", "not a batch of clicks of version 2", "it is cut short", "lacks an ID",
	} {
		if err != nil || !strings.Contains(all, want) {
			t.Errorf("%q is missing from %s, %v", want, all, err)
		}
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
			id, err := f.try()
			for ; err == nil && len(ids) < 1000; id, err = f.try() {
				ids = append(ids, id)
			}
			// A message is about 12 KB.
			if !errors.Is(err, clicks.ErrFull) || len(ids) < 100 || len(ids) > 200 {
				t.Fatalf("after %d messages: %v", len(ids), err)
			}
			f.work()
			f.awaitStored(ids...)
			f.awaitStored(f.publish())
		})
	}
}

// Without INFO the stream cannot know Redis's limit, and so may reach it.
func TestAWorkerEmptiesAStreamThatHasFilledRedis(t *testing.T) {
	f := setUp(t, 1<<30)
	var ids []uuid.UUID
	for range 400 {
		ids = append(ids, f.publish())
	}
	f.redis.Do("CONFIG", "SET", "maxmemory", 4<<20)
	if _, err := f.try(); !errors.Is(err, clicks.ErrFull) {
		t.Fatalf("with Redis full: %v", err)
	}
	f.work()
	f.awaitStored(ids...)
	f.awaitStored(f.publish())
}
