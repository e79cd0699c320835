// Package shortdomains keeps the short domains in each process, never older than the takedown budget.
//
// A registered host never moves, so an old copy is still right about the hosts that it has. What it can get wrong is a
// host that has been registered since, and settings. Only those answers wait for a copy that is known to be current.
package shortdomains

import (
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"linkledger/domain"
	"linkledger/eventstore"
)

const readTimeout = 2 * time.Second

// ForEver is how long the short domain of a known host is sure to hold.
const ForEver time.Duration = math.MaxInt64

// A Table holds the short domains. It is right on its own; as a cache of the process's tail, it needs no reads.
// It is safe for concurrent use.
type Table struct {
	log    eventstore.StreamReader
	base   domain.ShortURLs
	budget time.Duration

	// held is replaced whole, under mu, so that readers take no lock.
	held atomic.Pointer[snapshot]
	mu   sync.Mutex
	// reads lets all who find the copy too old share one read.
	reads singleflight.Group
}

// A snapshot is never changed once it is held.
type snapshot struct {
	domains domain.ShortDomains
	urls    domain.ShortURLs
	byHost  map[domain.Domain]*domain.ShortDomain
	// fallback is the default short domain.
	fallback *domain.ShortDomain
	// asOf is a time at which the log had no later event of the stream.
	asOf time.Time
	// knownEvents is the length that the stream is known to have reached. If domains has fewer, it is out of date.
	knownEvents int
}

// freshFor gives what is left of the budget. It is zero or less for a copy that cannot be relied on.
func (s *snapshot) freshFor(budget time.Duration, now time.Time) time.Duration {
	if s.domains.Events < s.knownEvents {
		return 0
	}
	return budget - now.Sub(s.asOf)
}

// Load reads the short domains. A tail must begin at a position that the log had reached before this call.
func Load(
	ctx context.Context, log eventstore.StreamReader, base domain.ShortURLs, budget time.Duration,
) (*Table, error) {
	t := &Table{log: log, base: base, budget: budget}
	t.held.Store(t.indexed(snapshot{}))
	_, err := t.Latest(ctx)
	return t, err
}

func (t *Table) indexed(s snapshot) *snapshot {
	s.urls = t.base.With(s.domains)
	s.byHost = map[domain.Domain]*domain.ShortDomain{}
	// The default domain is first, so a host that is registered elsewhere wins over the base URL's.
	list := s.urls.ShortDomains()
	s.fallback = &list[0]
	for i := range list {
		for _, host := range list[i].Hosts {
			s.byHost[host.Name()] = &list[i]
		}
	}
	return &s
}

// Latest gives the short domains with every change that was made before the call.
func (t *Table) Latest(ctx context.Context) (domain.ShortURLs, error) {
	began := time.Now()
	next := domain.Revision(t.held.Load().domains.Events)
	var records []eventstore.Record
	for record, err := range eventstore.Scan(ctx, t.log, eventstore.ShortDomainStream, next, eventstore.EndOfStream) {
		if err != nil {
			return domain.ShortURLs{}, err
		}
		records = append(records, record)
	}
	if err := t.apply(records); err != nil {
		return domain.ShortURLs{}, err
	}
	t.MarkCurrent(began)
	return t.held.Load().urls, nil
}

// current gives a copy that is within the budget, and reads the log if the held one is not.
func (t *Table) current(ctx context.Context, now time.Time) (*snapshot, error) {
	if held := t.held.Load(); held.freshFor(t.budget, now) > 0 {
		return held, nil
	}
	read := t.reads.DoChan("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), readTimeout)
		defer cancel()
		return t.Latest(ctx)
	})
	select {
	case result := <-read:
		if result.Err != nil {
			return nil, result.Err
		}
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	held := t.held.Load()
	if time.Since(held.asOf) >= t.budget {
		return nil, fmt.Errorf("%w: the short domains were out of date on arrival", eventstore.ErrUnavailable)
	}
	return held, nil
}

// Reached gives the short domain that a request's Host reaches, and for how long that is sure to hold.
// The domain's settings may be old: Current has them within the budget.
func (t *Table) Reached(ctx context.Context, header string, now time.Time) (*domain.ShortDomain, time.Duration, error) {
	if found, holdsFor, known := t.Cached(header, now); known {
		return found, holdsFor, nil
	}
	held, err := t.current(ctx, now)
	if err != nil {
		return nil, 0, err
	}
	return held.at(domain.VisitedHost(header)), held.freshFor(t.budget, time.Now()), nil
}

// Cached is Reached, for when the log need not be read. It never waits.
func (t *Table) Cached(header string, now time.Time) (found *domain.ShortDomain, holdsFor time.Duration, known bool) {
	host := domain.VisitedHost(header)
	held := t.held.Load()
	if found, isRegistered := held.byHost[host]; isRegistered {
		return found, ForEver, true
	}
	if !host.CanBeShortHost() {
		return held.fallback, ForEver, true
	}
	holdsFor = held.freshFor(t.budget, now)
	return held.fallback, holdsFor, holdsFor > 0
}

// Current gives the short domain that a request's Host reaches, with its settings as they were within the budget.
func (t *Table) Current(ctx context.Context, header string) (*domain.ShortDomain, error) {
	held, err := t.current(ctx, time.Now())
	if err != nil {
		return nil, err
	}
	return held.at(domain.VisitedHost(header)), nil
}

func (s *snapshot) at(host domain.Domain) *domain.ShortDomain {
	if found, isKnown := s.byHost[host]; isKnown {
		return found
	}
	return s.fallback
}

// Knowing gives addresses that can write the short URLs of a short domain. It reads the log only for a name that it has
// not met. If that read fails they do not know the name, and say so in what they write.
func (t *Table) Knowing(name domain.ShortDomainName) domain.ShortURLs {
	if t.held.Load().urls.Prefix(name) == "" {
		ctx, cancel := context.WithTimeout(context.Background(), readTimeout)
		defer cancel()
		_, _ = t.Latest(ctx)
	}
	return t.held.Load().urls
}

// apply takes in those of the records that are the stream's next events, and notes any that it cannot take in yet.
func (t *Table) apply(records []eventstore.Record) (err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	next, changed := *t.held.Load(), false
	for _, record := range records {
		if record.Stream != eventstore.ShortDomainStream || int(record.Revision) < next.domains.Events {
			continue
		}
		changed = true
		next.knownEvents = max(next.knownEvents, int(record.Revision)+1)
		if int(record.Revision) == next.domains.Events {
			next.domains, err = eventstore.Fold(next.domains, record)
		}
	}
	if changed {
		t.held.Store(t.indexed(next))
	}
	return err
}

// Observe implements projections.Cache. After an event that cannot be read the copy stays out of date, and whoever
// needs a current one gets that error.
func (t *Table) Observe(records []eventstore.Record) { _ = t.apply(records) }

// Invalidate implements projections.Cache. It also takes what this process has just appended.
func (t *Table) Invalidate(records []eventstore.Record) { t.Observe(records) }

// MarkCurrent implements projections.Cache.
func (t *Table) MarkCurrent(asOf time.Time) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if next := *t.held.Load(); asOf.After(next.asOf) {
		next.asOf = asOf
		t.held.Store(&next)
	}
}
