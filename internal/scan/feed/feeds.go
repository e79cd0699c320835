// Package feed matches destinations against lists of bad URLs and hosts, read from files or downloaded.
package feed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
)

const firstRetry = 30 * time.Second

// Feeds holds the last good entries of each source. It is safe for concurrent use.
type Feeds struct {
	sources []source
	logger  *slog.Logger
	index   atomic.Pointer[index]

	// mu lets one load run at a time, so that an older one cannot land last.
	mu       sync.Mutex
	lastGood [][]entry
	tried    bool
	failures int // loads in a row in which a source failed
}

// New takes each source as a file path or an http(s) URL. It loads nothing yet.
func New(sources []string, logger *slog.Logger) *Feeds {
	f := &Feeds{logger: logger, lastGood: make([][]entry, len(sources))}
	for _, location := range sources {
		f.sources = append(f.sources, newSource(location))
	}
	f.index.Store(newIndex(nil))
	return f
}

// Load reads every source afresh. One that fails keeps its last good entries, and does not hold back the others.
func (f *Feeds) Load(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()

	failures := make([]error, len(f.sources))
	var loads sync.WaitGroup
	for i := range f.sources {
		loads.Go(func() { failures[i] = f.loadSource(ctx, i) })
	}
	loads.Wait()
	f.index.Store(newIndex(slices.Concat(f.lastGood...)))

	f.tried = true
	if err := errors.Join(failures...); err != nil {
		f.failures++
		return err
	}
	f.failures = 0
	return nil
}

func (f *Feeds) loadSource(ctx context.Context, i int) error {
	name := fmt.Sprintf("feed %d (%s)", i+1, f.sources[i].name())
	list, err := f.sources[i].load(ctx)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if list.unreadable > 0 {
		f.logger.Warn("skipped lines of a feed that are neither a URL nor a host below a public suffix",
			"feed", name, "lines", list.unreadable, "first_line", list.firstUnreadable)
	}
	if !slices.Equal(f.lastGood[i], list.entries) {
		f.logger.Info("loaded a feed", "feed", name, "entries", len(list.entries))
	}
	f.lastGood[i] = list.entries
	return nil
}

// Run loads on a timer until ctx ends: at once if Load has not been called, and sooner after a failure.
func (f *Feeds) Run(ctx context.Context, every time.Duration) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(f.pause(every)):
		}
		if err := f.Load(ctx); err != nil && ctx.Err() == nil {
			f.logger.Warn("a feed failed to load; its last good entries stay in force", "error", err)
		}
	}
}

// pause doubles with each failure, since publishers ban clients that ask too often.
func (f *Feeds) pause(every time.Duration) time.Duration {
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case !f.tried:
		return 0
	case f.failures == 0:
		return every
	}
	return min(every, firstRetry<<min(f.failures-1, 10))
}

// Match gives a finding for the narrowest entry that covers the destination, if any does.
func (f *Feeds) Match(d domain.Destination) []domain.Finding {
	found, ok := f.index.Load().find(d)
	if !ok {
		return nil
	}
	return []domain.Finding{{
		Evidence: domain.HashedEvidence("feed", string(found)),
		Reason:   "A threat feed lists it as suspected malware, phishing or other abuse",
		Source:   domain.SourceScanner,
		Blocks:   true,
	}}
}

// Version is a digest of the entries in force, whatever their order and source. It is empty if there are none.
func (f *Feeds) Version() string { return f.index.Load().version }
