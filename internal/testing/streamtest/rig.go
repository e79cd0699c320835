package streamtest

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/internal/testing/testlog"
)

// A Sink is the far end of a stream. It remembers IDs, and can be out of order.
type Sink struct {
	clicks.Store

	Down atomic.Bool
	// Tries counts the calls of Add.
	Tries atomic.Int32
	ids   sync.Map
}

// Add implements clicks.Store.
func (s *Sink) Add(_ context.Context, batch []clicks.Click) (int, error) {
	s.Tries.Add(1)
	if s.Down.Load() {
		return 0, clicks.ErrUnavailable
	}
	for _, click := range batch {
		s.ids.Store(click.ID, true)
	}
	return 0, nil
}

// Has reports whether a click is stored.
func (s *Sink) Has(id uuid.UUID) bool {
	_, stored := s.ids.Load(id)
	return stored
}

// A Rig puts clicks into a stream, and has workers take them to a Sink.
type Rig struct {
	Sink *Sink

	test   *testing.T
	stream clicks.Stream
}

// NewRig makes a Rig with an empty Sink and no worker.
func NewRig(t *testing.T, stream clicks.Stream) Rig {
	t.Helper()
	return Rig{Sink: &Sink{}, test: t, stream: stream}
}

// Work starts a worker, which runs until stop is called or the test ends.
func (r Rig) Work() (stop func()) {
	ctx, cancel := context.WithCancel(r.test.Context())
	consumer := &clicks.Consumer{Store: r.Sink, Poison: r.stream, Logger: slog.New(slog.DiscardHandler)}
	var running sync.WaitGroup
	running.Go(func() { r.stream.Deliver(ctx, consumer.Consume) })
	stop = func() {
		cancel()
		running.Wait()
	}
	r.test.Cleanup(stop)
	return stop
}

// newBatch gives about 12 KB of copies of a new click.
func newBatch() (uuid.UUID, []byte) {
	click := clicks.Click{ID: uuid.New(), Code: "menu", Time: time.Now()}
	return click.ID, clicks.Encode(slices.Repeat([]clicks.Click{click}, 600))
}

// TrySend publishes a new click, in a message of about 12 KB.
func (r Rig) TrySend() (uuid.UUID, error) {
	id, batch := newBatch()
	return id, r.stream.Publish(clicks.Topic, message.NewMessage("id", batch))
}

// Send is TrySend until it succeeds.
func (r Rig) Send() uuid.UUID {
	r.test.Helper()
	id, batch := newBatch()
	r.SendPayload(clicks.Topic, batch)
	return id
}

// SendMany is Send, a number of times.
func (r Rig) SendMany(count int) (ids []uuid.UUID) {
	r.test.Helper()
	for range count {
		ids = append(ids, r.Send())
	}
	return ids
}

// SendPayload publishes any bytes, and tries until it succeeds.
func (r Rig) SendPayload(topic string, payload []byte) {
	r.test.Helper()
	testlog.Eventually(r.test, "a message is published", func() bool {
		return r.stream.Publish(topic, message.NewMessage(uuid.NewString(), payload)) == nil
	})
}

// AwaitStored waits until the clicks are in the Sink, and the stream says that nothing waits.
func (r Rig) AwaitStored(ids ...uuid.UUID) {
	r.test.Helper()
	for _, id := range ids {
		testlog.Eventually(r.test, "a click is stored", func() bool { return r.Sink.Has(id) })
	}
	testlog.Eventually(r.test, "nothing waits", func() bool {
		backlog, err := r.stream.Backlog(r.test.Context())
		return err == nil && backlog.Messages == 0 && r.stream.Lag() == 0
	})
}

func (r Rig) backlog() clicks.StreamBacklog {
	r.test.Helper()
	backlog, err := r.stream.Backlog(r.test.Context())
	if err != nil {
		r.test.Fatal(err)
	}
	return backlog
}

func (r Rig) poisoned() []clicks.Poisoned {
	r.test.Helper()
	poisoned, err := r.stream.Poisoned(r.test.Context())
	if err != nil {
		r.test.Fatal(err)
	}
	return poisoned
}
