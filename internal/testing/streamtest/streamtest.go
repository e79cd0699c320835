// Package streamtest is the one suite that every clicks.Stream passes.
package streamtest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/testlog"
)

const roomy = 1 << 30

// A Server is an empty server that is running.
type Server struct {
	// Open gives one process's handle of a log's stream.
	Open func(log domain.LogID, maxBytes int64) clicks.Stream
	// Stop and Start make an outage. The server may lose its data in it.
	Stop, Start func()
	// Wipe makes it lose everything.
	Wipe func()
}

// Run checks a kind of stream. Each case gets a server of its own.
func Run(t *testing.T, start func(*testing.T) Server) {
	t.Helper()
	t.Parallel()
	for name, check := range map[string]func(*testing.T, Server){
		"what a stopped worker had not stored goes to another": checkHandOver,
		"workers come and go while clicks arrive":              checkChangingWorkers,
		"delivery goes on after an outage or a loss of data":   checkOutages,
		"bad messages are set aside and hold nothing up":       checkBadMessages,
		"the poison queue is replayed and discarded":           checkPoisonQueue,
		"the backlog is measured with no worker":               checkBacklog,
		"two logs keep their clicks apart":                     checkTwoLogs,
		"a batch of several megabytes arrives whole":           checkLargeBatch,
		"a flood of refused visits leaves room for clicks":     checkRefusedVisits,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			check(t, start(t))
		})
	}
}

func checkHandOver(t *testing.T, server Server) {
	first, second := NewRig(t, server.Open("log", roomy)), NewRig(t, server.Open("log", roomy))
	first.Sink.Down.Store(true)
	ids := first.SendMany(12)
	stop := first.Work()
	testlog.Eventually(t, "it has retried, and the lag shows", func() bool {
		return first.Sink.Tries.Load() > 4 && first.stream.Lag() > 2*time.Second
	})
	stop()
	if left := first.backlog().Messages; left != 12 {
		t.Errorf("%d of 12 messages are left", left)
	}
	second.Work()
	second.AwaitStored(ids...)
}

func checkChangingWorkers(t *testing.T, server Server) {
	sender := NewRig(t, server.Open("log", roomy))
	var ids []uuid.UUID
	stopEarlier := func() {}
	for range 3 {
		worker := NewRig(t, server.Open("log", roomy))
		worker.Sink = sender.Sink
		stop := worker.Work()
		tries := sender.Sink.Tries.Load()
		testlog.Eventually(t, "more is stored", func() bool {
			ids = append(ids, sender.Send())
			return sender.Sink.Tries.Load() > tries+20
		})
		stopEarlier()
		stopEarlier = stop
	}
	sender.AwaitStored(ids...)
}

func checkOutages(t *testing.T, server Server) {
	rig := NewRig(t, server.Open("log", roomy))
	server.Stop()
	rig.Work()
	if _, err := rig.TrySend(); err == nil || errors.Is(err, clicks.ErrFull) {
		t.Errorf("publishing to a server that is down gave %v", err)
	}
	if !rig.stream.HoldsClicks(t.Context()) {
		t.Error("a stream that is out of reach is said to hold no clicks")
	}
	server.Start()
	rig.AwaitStored(rig.SendMany(10)...)
	server.Wipe()
	rig.AwaitStored(rig.SendMany(10)...)
}

func checkBadMessages(t *testing.T, server Server) {
	rig := NewRig(t, server.Open("log", roomy))
	bad := []string{"", "\x03", "\x01\x05", string(clicks.Encode([]clicks.Click{{Code: "menu"}}))}
	for _, payload := range bad {
		rig.SendPayload(clicks.Topic, []byte(payload))
	}
	rig.Work()
	rig.AwaitStored(rig.Send())
	reasons := map[string]string{}
	for _, poisoned := range rig.poisoned() {
		reasons[poisoned.Payload] = poisoned.Reason
	}
	for i, want := range []string{"not a batch", "not a batch of clicks of version 2", "cut short", "lacks an ID"} {
		if got := reasons[bad[i]]; !strings.Contains(got, want) {
			t.Errorf("%q was set aside for %q, want %q", bad[i], got, want)
		}
	}
}

func checkPoisonQueue(t *testing.T, server Server) {
	rig := NewRig(t, server.Open("log", roomy))
	// The second is as if a newer release had written it, and the workers have since been upgraded.
	id, batch := newBatch()
	for _, payload := range []string{"discarded", string(batch), "still bad"} {
		rig.SendPayload(clicks.PoisonTopic, []byte(payload))
	}
	before := rig.poisoned()
	if len(before) != 3 || before[0].Payload != "discarded" || rig.backlog().Poisoned != 3 {
		t.Fatalf("the queue has %d messages, or they are out of order or miscounted", len(before))
	}
	err := errors.Join(
		rig.stream.Discard(t.Context(), before[0]),
		rig.stream.Replay(t.Context(), before[1]),
		rig.stream.Replay(t.Context(), before[2]),
	)
	if backlog := rig.backlog(); err != nil || backlog.Poisoned != 0 || backlog.Messages != 2 {
		t.Fatalf("the backlog is %+v, after %v", backlog, err)
	}
	rig.Work()
	rig.AwaitStored(id)
	after := rig.poisoned()
	if len(after) == 0 {
		t.Error("the bad message is gone")
	}
	for _, poisoned := range after { // A redelivery may set it aside twice.
		if poisoned.Payload != "still bad" || poisoned.ID == before[2].ID {
			t.Errorf("the queue holds %.40q as %s", poisoned.Payload, poisoned.ID)
		}
	}
}

func checkBacklog(t *testing.T, server Server) {
	rig := NewRig(t, server.Open("log", roomy))
	if backlog := rig.backlog(); backlog != (clicks.StreamBacklog{}) || rig.stream.HoldsClicks(t.Context()) {
		t.Errorf("a new stream has the backlog %+v, or is said to hold clicks", backlog)
	}
	began := time.Now()
	ids := rig.SendMany(3)
	testlog.Eventually(t, "the messages have aged", func() bool { return rig.backlog().Lag > 100*time.Millisecond })
	if !rig.stream.HoldsClicks(t.Context()) {
		t.Error("it is said to hold no clicks")
	}
	if backlog := rig.backlog(); backlog.Messages != 3 || backlog.Lag > time.Since(began)+time.Second {
		t.Errorf("after %s the backlog is %+v", time.Since(began), backlog)
	}
	rig.Work()
	rig.AwaitStored(ids...)
	if rig.stream.HoldsClicks(t.Context()) {
		t.Error("with everything stored, it is said to hold clicks")
	}
}

func checkTwoLogs(t *testing.T, server Server) {
	ours, theirs := NewRig(t, server.Open("ours", roomy)), NewRig(t, server.Open("theirs", roomy))
	theirs.SendPayload(clicks.PoisonTopic, []byte("unreadable"))
	theirClick, ourClick := theirs.Send(), ours.Send()
	ours.Work()
	ours.AwaitStored(ourClick)
	theirs.Work()
	theirs.AwaitStored(theirClick)
	if ours.Sink.Has(theirClick) || theirs.Sink.Has(ourClick) || len(ours.poisoned()) > 0 {
		t.Error("a log got the other's click or poisoned message")
	}
}

func checkLargeBatch(t *testing.T, server Server) {
	rig := NewRig(t, server.Open("log", roomy))
	ids := rig.SendLargeBatch()
	rig.Work()
	rig.AwaitStored(ids...)
}

// SendLargeBatch publishes a full batch of 10,000 clicks, each with a long referrer of its own: over 2 MB in all.
func (r Rig) SendLargeBatch() (ids []uuid.UUID) {
	r.test.Helper()
	batch := make([]clicks.Click, 10_000)
	for i := range batch {
		batch[i] = clicks.Click{ID: uuid.New(), Code: "menu", Time: time.Now()}
		batch[i].ReferrerHost = clicks.Host(fmt.Sprint(uuid.New(), uuid.New(), uuid.New(), uuid.New(), uuid.New()))
		ids = append(ids, batch[i].ID)
	}
	r.SendPayload(clicks.Topic, clicks.Encode(batch))
	return ids
}

type noAudience struct{}

func (noAudience) Enrich(clicks.Visit) clicks.Audience { return clicks.Audience{} }

type ownKeys struct{}

func (ownKeys) ShareKey(_ context.Context, _ time.Time, offered clicks.VisitorKey) (clicks.VisitorKey, error) {
	return offered, nil
}

func checkRefusedVisits(t *testing.T, server Server) {
	const streamBytes, perFlush = 1 << 20, 500
	rig := NewRig(t, server.Open("log", streamBytes))
	config := clicks.RecorderConfig{
		Capacity: perFlush, Enricher: noAudience{}, Publisher: rig.stream, Logger: slog.New(slog.DiscardHandler),
	}
	stopped := make(chan struct{})
	close(stopped)
	send := func(recorder *clicks.Recorder, flushes int, outcome clicks.Outcome) {
		for range flushes {
			for range perFlush {
				recorder.Record(clicks.Visit{Code: "menu", Time: time.Now(), Outcome: outcome})
			}
			recorder.Run(t.Context(), stopped)
		}
	}
	blocked := clicks.Outcome{Refused: "blocked"}
	refusals, people := clicks.NewRefusalRecorder(config), clicks.NewRecorder(t.Context(), config, ownKeys{})
	send(refusals, 100, blocked)       // They alone would fill it.
	send(people, 40, clicks.Outcome{}) // They need two thirds of it.
	published := refusals.Counts.Published.Load()
	if published == 0 || refusals.Dropped() == 0 || people.Dropped() > 0 {
		t.Errorf("%d refused visits were published and %d dropped, and %d clicks dropped",
			published, refusals.Dropped(), people.Dropped())
	}
	rig.Work()
	testlog.Eventually(t, "refused visits are taken again", func() bool {
		send(refusals, 1, blocked)
		return refusals.Counts.Published.Load() > published
	})
}
