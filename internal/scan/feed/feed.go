package feed

import (
	"context"
	"errors"
	"fmt"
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
	// unusableAt is when the saved copy was last found to be unusable.
	unusableAt time.Time
	pace       pace
	logger     *slog.Logger
	state      atomic.Pointer[feedState]
}

type feedState struct {
	Status
	entries []entry
	tried   bool
	// failures counts the loads in a row that failed.
	failures int
}

func newFeed(number int, location string, config Config) *feed {
	f := &feed{
		source: newSource(location, config),
		saved:  newSavedCopy(config.SavedDir, location),
		logger: config.Logger,
	}
	f.name = fmt.Sprintf("feed %d (%s)", number, f.source.name())
	f.pace = pace{gap: f.source.gap(config.Interval), path: string(f.saved) + ".fetched"}
	f.state.Store(&feedState{Status: Status{Name: f.name}})
	f.takeUpSavedCopy()
	return f
}

// takeUpSavedCopy uses the saved copy if it is newer than the entries in use: an earlier run saved it, or another
// process with the same folder. It reports whether it did.
func (f *feed) takeUpSavedCopy() bool {
	state := f.state.Load()
	if !f.saved.isNewerThan(state.LoadedAt) || !f.saved.isNewerThan(f.unusableAt) {
		return false
	}
	saved, savedAt, err := f.saved.read()
	if err != nil {
		f.unusableAt = time.Now()
		f.logger.Warn("the saved copy of a feed cannot be used", "feed", f.name, "error", err)
		return false
	}
	status := Status{Name: f.name, Entries: len(saved.entries), LoadedAt: savedAt}
	f.state.Store(&feedState{Status: status, entries: saved.entries})
	return true
}

// load reads the source. It must be called only when the pace allows.
func (f *feed) load(ctx context.Context) error {
	content, err := f.pace.record(func() ([]byte, error) { return f.source.read(ctx) })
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
	saveErr := f.saved.write(content)
	status := Status{Name: f.name, Entries: len(loaded.entries), LoadedAt: time.Now(), SaveError: saveErr}
	if status.SaveError != nil && before.SaveError == nil {
		f.logger.WarnContext(ctx, "a feed cannot be saved for the next start",
			"feed", f.name, "error", status.SaveError)
	}
	f.state.Store(&feedState{Status: status, entries: loaded.entries, tried: true})
	return nil
}

// parseWhole reads content that must be a whole feed, and may be zipped.
func parseWhole(content []byte) (list, error) {
	content, err := unzip(content)
	if err != nil {
		return list{}, err
	}
	parsed, err := parse(content)
	if err == nil && parsed.readable == 0 {
		return list{}, errEmpty
	}
	return parsed, err
}

// pause gives the time until the next try. It doubles with each failure, since publishers ban clients that ask too
// often. A try that the pace forbids only looks for a saved copy.
func (f *feed) pause(every time.Duration) time.Duration {
	state := f.state.Load()
	doublings := min(state.failures-1, 10)
	switch wait := f.pace.wait(); {
	case wait > 0 && !state.Loaded():
		return min(wait, firstUrgentRetry)
	case !state.tried:
		return wait
	case state.failures == 0:
		return max(wait, every)
	case !state.Loaded():
		return min(every, maxUrgentRetry, firstUrgentRetry<<doublings)
	default:
		return max(wait, min(every, firstRetry<<doublings))
	}
}
