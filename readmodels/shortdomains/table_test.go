package shortdomains_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/shortdomains"
)

const budget = time.Hour

// A failingLog can be put out of reach.
type failingLog struct {
	testlog.Log
	down bool
}

func (l *failingLog) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	if l.down {
		return nil, eventstore.ErrUnavailable
	}
	return l.Log.ReadRange(ctx, stream, from, limit)
}

func (l *failingLog) register(name domain.ShortDomainName) {
	added := domain.ShortDomain{Name: name, Hosts: []domain.ShortHost{domain.ShortHost(name + ".example")}}
	l.WriteStream(eventstore.ShortDomainStream, domain.ShortDomainAdded{ShortDomain: added})
}

func load(t *testing.T, log *failingLog) *shortdomains.Table {
	t.Helper()
	base, err := domain.NewShortURLs("https://s.example")
	if err != nil {
		t.Fatal(err)
	}
	table, err := shortdomains.Load(t.Context(), log, base, budget)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func reached(t *testing.T, table *shortdomains.Table, host string, now time.Time) string {
	t.Helper()
	found, _, err := table.Reached(t.Context(), host, now)
	if errors.Is(err, eventstore.ErrUnavailable) {
		return "unknown"
	}
	return string(found.Name)
}

func TestPastTheBudgetOnlyHostsThatCannotHaveChangedAreAnswered(t *testing.T) {
	log := &failingLog{Log: testlog.New(t)}
	log.register("bolt")
	table := load(t, log)
	log.down = true
	late := time.Now().Add(budget)
	for host, want := range map[string][2]string{
		"BOLT.example.:443": {"bolt", "bolt"},
		"s.example":         {"default", "default"},
		"127.0.0.1:8080":    {"default", "default"},
		"[::1]":             {"default", "default"},
		"":                  {"default", "default"},
		"www.bolt.example":  {"default", "unknown"},
	} {
		if got := [2]string{reached(t, table, host, time.Now()), reached(t, table, host, late)}; got != want {
			t.Errorf("%q reaches %q within and past the budget, want %q", host, got, want)
		}
	}
	table.MarkCurrent(late)
	if got := reached(t, table, "other.example", late); got != "default" {
		t.Errorf("with a tail that keeps up, another host reaches %s", got)
	}
}

func TestANewHostIsLearntFromTheTailOrFromTheLog(t *testing.T) {
	log := &failingLog{Log: testlog.New(t)}
	followed, alone, ahead := load(t, log), load(t, log), load(t, log)
	log.register("first")
	log.register("second")
	records := log.All(eventstore.Position{})

	followed.Observe(records)
	// This one has appended the second event itself, and its tail has yet to bring the first.
	ahead.Invalidate(records[1:])
	log.down = true
	if got := reached(t, followed, "second.example", time.Now()); got != "second" {
		t.Errorf("after the tail brought it, the host reaches %s", got)
	}
	if got := reached(t, ahead, "second.example", time.Now()); got != "unknown" {
		t.Errorf("a copy that is known to lack an event sends the host to %s", got)
	}
	if got := alone.Knowing("second").Of("second~a"); got != "" {
		t.Errorf("a short domain that is not known has the short URL %s", got)
	}
	log.down = false
	if got := reached(t, alone, "first.example", time.Now().Add(budget)); got != "first" {
		t.Errorf("after the budget, the host reaches %s", got)
	}
	if got := ahead.Knowing("second").Of("second~a"); got != "https://second.example/a" {
		t.Errorf("the short URL is %q", got)
	}
}
