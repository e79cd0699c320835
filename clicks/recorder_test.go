package clicks

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
)

// A transport remembers every try to publish, and answers with its script's errors before it succeeds.
type transport struct {
	mu     sync.Mutex
	script []error
	tries  []string
}

func (p *transport) Publish(_ string, messages ...*message.Message) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tries = append(p.tries, messages[0].UUID+" "+string(messages[0].Payload))
	if len(p.script) > 0 {
		err, p.script = p.script[0], p.script[1:]
	}
	return err
}

func (*transport) Close() error { return nil }

type fixedAudience struct{}

func (fixedAudience) Enrich(Visit) Audience { return Audience{Country: "SE"} }

func configOf(p *transport) RecorderConfig {
	return RecorderConfig{Capacity: 10, Enricher: fixedAudience{}, Publisher: p, Logger: slog.New(slog.DiscardHandler)}
}

var errDown = errors.New("down")

// recording runs a test with a Recorder that holds ten visits. The test's stop flushes it.
func recording(t *testing.T, script []error, test func(t *testing.T, r *Recorder, p *transport, stop func())) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		p := &transport{script: script}
		r := NewRecorder(t.Context(), configOf(p), &keyStore{})
		stop := make(chan struct{})
		var running sync.WaitGroup
		running.Go(func() { r.Run(context.Background(), stop) })
		test(t, r, p, func() { close(stop); running.Wait() })
	})
}

func visit(r *Recorder, times int) {
	for range times {
		r.Record(Visit{
			Code: "menu",
			Time: time.Now(),
			Address: netip.MustParseAddr(
				"198.51.100.7",
			),
			Agent:    Agent{UserAgent: "Secret/1.0"},
			Referrer: "https://news.example/secret",
		})
	}
}

func expectCounts(t *testing.T, r *Recorder, want string) {
	t.Helper()
	got := fmt.Sprintf(
		"served %d, published %d, buffer full %d, stream full %d, waiting %d",
		r.Counts.Served.Load(),
		r.Counts.Published.Load(),
		r.Counts.BufferFull.Load(),
		r.Counts.StreamFull.Load(),
		r.Waiting(),
	)
	if got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestClicksArePublishedWithinHalfASecondAndAtShutdownWithNothingPersonal(t *testing.T) {
	recording(t, nil, func(t *testing.T, r *Recorder, p *transport, stop func()) {
		visit(r, 2)
		time.Sleep(500 * time.Millisecond)
		expectCounts(t, r, "served 2, published 2, buffer full 0, stream full 0, waiting 0")
		visit(r, 1)
		stop()
		expectCounts(t, r, "served 3, published 3, buffer full 0, stream full 0, waiting 0")
		sent := strings.ToLower(strings.Join(p.tries, ""))
		if strings.Contains(sent, "secret") || strings.Contains(sent, "198.51") || !strings.Contains(sent, "\x02se") {
			t.Errorf("published %s", sent)
		}
	})
}

func TestAnOutageDelaysNoVisitAndABatchIsRetriedWithTheSameBytes(t *testing.T) {
	recording(t, slices.Repeat([]error{errDown}, 8), func(t *testing.T, r *Recorder, p *transport, stop func()) {
		visit(r, 4)
		time.Sleep(time.Second)
		began := time.Now()
		visit(r, 25)
		if time.Since(began) != 0 || r.Lag() != time.Second {
			t.Errorf("visits waited %v; the lag is %v", time.Since(began), r.Lag())
		}
		expectCounts(t, r, "served 29, published 0, buffer full 15, stream full 0, waiting 14")
		stop()
		expectCounts(t, r, "served 29, published 14, buffer full 15, stream full 0, waiting 0")
		if len(p.tries) != 10 || len(slices.Compact(p.tries)) != 2 {
			t.Errorf("the tries were %v", p.tries)
		}
	})
}

func TestAFullStreamDropsABatchUnlessItMayAlreadyHaveArrived(t *testing.T) {
	recording(t, []error{ErrFull, errDown, ErrFull}, func(t *testing.T, r *Recorder, _ *transport, stop func()) {
		visit(r, 3)
		time.Sleep(time.Second)
		visit(r, 2)
		stop()
		expectCounts(t, r, "served 5, published 2, buffer full 0, stream full 3, waiting 0")
	})
}

func TestAnAbandonedRecorderGivesBackEveryClickThatItHeld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := &transport{script: slices.Repeat([]error{errDown}, 100)}
		r := NewRecorder(t.Context(), configOf(p), &keyStore{})
		ctx, abandon := context.WithCancel(t.Context())
		left := make(chan []Batch)
		go func() { left <- r.Run(ctx, nil) }()
		visit(r, 4)
		time.Sleep(time.Second)
		visit(r, 3)
		abandon()

		batches := <-left
		var sizes []int
		for _, batch := range batches {
			decoded, err := Decode(nil, batch)
			if err != nil {
				t.Fatal(err)
			}
			sizes = append(sizes, len(decoded))
		}
		if !slices.Equal(sizes, []int{4, 3}) {
			t.Fatalf("the batches hold %v clicks, want 4 and 3", sizes)
		}
		if !strings.HasSuffix(p.tries[0], string(batches[0])) {
			t.Error("the batch that may have arrived was made again, so it would count twice")
		}
	})
}

func TestADayThatBeginsAtOneInTheMorning(t *testing.T) {
	// Santiago's clocks went from 00:00 to 01:00 on this date.
	period, err := ParsePeriod("2025-09-07", "", "America/Santiago")
	if got := period.Start.Format(time.RFC3339); err != nil || got != "2025-09-07T04:00:00Z" {
		t.Errorf("it begins at %s, %v", got, err)
	}
}
