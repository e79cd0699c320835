package feed

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"
)

const (
	// firstRetry is the pause after a failure, for a feed that has a good copy to go on with.
	firstRetry = 30 * time.Second
	// A feed with no good copy holds up every new destination, so it is tried sooner and more often.
	firstUrgentRetry = time.Second
	maxUrgentRetry   = time.Minute
)

// errEmpty is a failure because a list that was cut to nothing looks the same, and would let everything through.
var errEmpty = errors.New("is empty or only comments")

// A Status is what an operator needs to know of one feed. No part of it shows a key from the feed's location.
type Status struct {
	// Name is the feed's place among the sources, with its host or file name.
	Name    string
	Entries int
	// LoadedAt is when the entries in force were read from the source, perhaps by an earlier run.
	LoadedAt time.Time
	// LoadError is why the latest load failed, and SaveError why the entries in force are not on disk.
	LoadError, SaveError error
}

// Loaded reports whether the feed has a good copy.
func (s Status) Loaded() bool { return !s.LoadedAt.IsZero() }

// A feed is one source with its last good entries. One load runs at a time; the state may be read meanwhile.
type feed struct {
	name   string
	source source
	saved  savedCopy
	logger *slog.Logger
	state  atomic.Pointer[feedState]
}

type feedState struct {
	Status
	entries []entry
	tried   bool
	// failures counts the loads in a row that failed.
	failures int
}

func newFeed(number int, location, savedDir string, logger *slog.Logger) *feed {
	f := &feed{source: newSource(location), saved: newSavedCopy(savedDir, location), logger: logger}
	f.name = fmt.Sprintf("feed %d (%s)", number, f.source.name())
	state := &feedState{Status: Status{Name: f.name}}
	saved, savedAt, err := f.saved.read()
	if err == nil {
		state.entries = saved.entries
		state.Entries = len(saved.entries)
		state.LoadedAt = savedAt
	} else if !errors.Is(err, fs.ErrNotExist) {
		logger.Warn("the saved copy of a feed cannot be used", "feed", f.name, "error", err)
	}
	f.state.Store(state)
	return f
}

func (f *feed) load(ctx context.Context) error {
	content, err := f.source.read(ctx)
	var loaded list
	if err == nil {
		loaded, err = parseWhole(content)
	}
	before := f.state.Load()
	if err != nil {
		failed := *before
		failed.LoadError = err
		failed.tried = true
		failed.failures++
		f.state.Store(&failed)
		return err
	}

	if loaded.unreadable > 0 {
		f.logger.WarnContext(ctx, "skipped lines of a feed that are neither a URL nor a host below a public suffix",
			"feed", f.name, "lines", loaded.unreadable, "first_line", loaded.firstUnreadable)
	}
	if !slices.Equal(before.entries, loaded.entries) {
		f.logger.InfoContext(ctx, "loaded a feed", "feed", f.name, "entries", len(loaded.entries))
	}
	status := Status{
		Name:      f.name,
		Entries:   len(loaded.entries),
		LoadedAt:  time.Now(),
		SaveError: f.saved.write(content),
	}
	if status.SaveError != nil && before.SaveError == nil {
		f.logger.WarnContext(ctx, "a feed cannot be saved for the next start",
			"feed", f.name, "error", status.SaveError)
	}
	f.state.Store(&feedState{Status: status, entries: loaded.entries, tried: true})
	return nil
}

// parseWhole reads content that must be a whole feed.
func parseWhole(content []byte) (list, error) {
	parsed, err := parse(content)
	if err == nil && parsed.readable == 0 {
		return list{}, errEmpty
	}
	return parsed, err
}

// pause gives the time until the next load. It doubles with each failure, since publishers ban clients that ask too
// often.
func (f *feed) pause(every time.Duration) time.Duration {
	state := f.state.Load()
	doublings := min(state.failures-1, 10)
	switch {
	case !state.tried:
		return 0
	case state.failures == 0:
		return every
	case !state.Loaded():
		return min(every, maxUrgentRetry, firstUrgentRetry<<doublings)
	}
	return min(every, firstRetry<<doublings)
}
