// Package feed matches destinations against lists of bad URLs and hosts, read from files or downloaded.
package feed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
)

// Feeds holds the last good entries of each source. It is safe for concurrent use.
type Feeds struct {
	feeds    []*feed
	interval time.Duration
	logger   *slog.Logger

	// publishing lets one snapshot be made at a time, so that an older one cannot land last.
	publishing sync.Mutex
	inForce    atomic.Pointer[snapshot]
}

// A snapshot is every feed at one moment. A feed counts as loaded only together with an index that has its entries.
type snapshot struct {
	index    *index
	statuses []Status
}

// Config is what Feeds needs.
type Config struct {
	// Sources are file paths and http(s) URLs.
	Sources []string
	// SavedDir keeps the last good copy of each, which is in force from the start.
	SavedDir string
	// Interval is how often each is loaded.
	Interval time.Duration
	// URLhausKey may be empty. It is sent to URLhaus and nowhere else.
	URLhausKey string
	Logger     *slog.Logger

	transport http.RoundTripper
}

// New reads no source.
func New(config Config) *Feeds {
	f := &Feeds{logger: config.Logger, interval: config.Interval}
	for i, location := range config.Sources {
		f.feeds = append(f.feeds, newFeed(i+1, location, config))
	}
	f.publish()
	return f
}

// publish puts the feeds' latest entries in force.
func (f *Feeds) publish() {
	f.publishing.Lock()
	defer f.publishing.Unlock()
	var entries []entry
	var statuses []Status
	for _, feed := range f.feeds {
		state := feed.state.Load()
		entries = append(entries, state.entries...)
		statuses = append(statuses, state.Status)
	}
	f.inForce.Store(&snapshot{index: newIndex(entries), statuses: statuses})
}

// Load reads every source afresh, unless it was fetched too recently. One that fails keeps its last good entries, and
// does not hold back the others. It must not be called while Run is running.
func (f *Feeds) Load(ctx context.Context) error {
	failures := make([]error, len(f.feeds))
	var loads sync.WaitGroup
	for i, feed := range f.feeds {
		loads.Go(func() { failures[i] = f.load(ctx, feed) })
	}
	loads.Wait()
	return errors.Join(failures...)
}

func (f *Feeds) load(ctx context.Context, feed *feed) error {
	if feed.pace.wait() > 0 {
		if feed.takeUpSavedCopy() {
			f.publish()
		}
		return nil
	}
	err := feed.load(ctx)
	f.publish()
	if err != nil {
		return fmt.Errorf("%s: %w", feed.name, err)
	}
	return nil
}

// Run loads each feed on a timer of its own until ctx ends: at once if it was never tried, and sooner after a failure.
func (f *Feeds) Run(ctx context.Context) {
	var timers sync.WaitGroup
	for _, feed := range f.feeds {
		timers.Go(func() { f.keepLoading(ctx, feed) })
	}
	timers.Wait()
}

func (f *Feeds) keepLoading(ctx context.Context, feed *feed) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(feed.pause(f.interval)):
		}
		err := f.load(ctx, feed)
		switch {
		case err == nil || ctx.Err() != nil:
		case feed.state.Load().Loaded():
			f.logger.WarnContext(ctx, "a feed failed to load; its last good entries stay in force", "error", err)
		default:
			f.logger.WarnContext(ctx, "a feed has never loaded; new destinations are refused until it does",
				"error", err)
		}
	}
}

// Statuses describes each feed, in the order of the sources.
func (f *Feeds) Statuses() []Status { return slices.Clone(f.inForce.Load().statuses) }

// CheckLoaded gives a domain.FeedNotLoadedError while any feed has no good copy.
func (f *Feeds) CheckLoaded() error {
	for _, status := range f.inForce.Load().statuses {
		if !status.Loaded() {
			return &domain.FeedNotLoadedError{Feed: status.Name}
		}
	}
	return nil
}

// Match gives a finding for the narrowest entry that covers the destination, if any does.
func (f *Feeds) Match(d domain.Destination) []domain.Finding {
	found, ok := f.inForce.Load().index.find(d)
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
func (f *Feeds) Version() string { return f.inForce.Load().index.version }
