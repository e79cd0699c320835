package fakeesdb

import (
	"errors"
	"fmt"
	"slices"
)

// The expectations that are not a revision.
const (
	noStream     int64 = -1
	anyRevision  int64 = -2
	streamExists int64 = -4
)

// recentIDs is how many IDs are remembered for appends that name no revision.
const recentIDs = 100_000

var (
	errWrongRevision = errors.New("wrong expected version")
	errDeleted       = errors.New("the stream is deleted")
)

// commit appends a batch unless it is a repeat, and gives the last of its events as stored.
func (l *log) commit(name string, expected int64, batch []*event) (*event, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if repeated, err := l.check(name, expected, batch); repeated != nil || err != nil {
		return repeated, err
	}
	recreated := l.streams[name].truncateBefore == softDeleted
	l.write(name, batch...)
	if recreated {
		l.write("$$"+name, truncation(batch[0].revision))
	}
	if len(l.recent) > recentIDs {
		clear(l.recent)
	}
	for _, e := range batch {
		l.recent[e.id] = e
	}
	l.interleave(batch[0])
	return batch[len(batch)-1], nil
}

// check gives the last event of the earlier append that a batch repeats. With no event and no error, the batch is to be
// written.
func (l *log) check(name string, expected int64, batch []*event) (*event, error) {
	s := l.streams[name]
	deleted := s.truncateBefore == softDeleted
	switch {
	case s.tombstoned, deleted && expected == streamExists:
		return nil, errDeleted
	case expected == streamExists && len(s.events) == 0:
		return nil, errWrongRevision
	case expected == streamExists, expected == anyRevision:
		return l.checkRecent(name, batch)
	case expected == s.last(), deleted && expected == noStream:
		return nil, nil
	case expected > s.last()-int64(len(batch)):
		return nil, errWrongRevision
	}
	stored := s.events[expected+1:][:len(batch)]
	if !slices.EqualFunc(stored, batch, func(a, b *event) bool { return a.id == b.id }) {
		return nil, errWrongRevision
	}
	return stored[len(stored)-1], nil
}

func (l *log) checkRecent(name string, batch []*event) (*event, error) {
	var stored *event
	for i, e := range batch {
		if stored = l.recent[e.id]; stored != nil && stored.stream == name {
			continue
		}
		if i == 0 {
			return nil, nil
		}
		return nil, errWrongRevision
	}
	return stored, nil
}

func (l *log) forgetRecentIDs() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.recent)
}

// interleave follows some appends with what projections and other applications would write.
func (l *log) interleave(e *event) {
	l.appends++
	switch l.appends % 8 {
	case 1:
		l.write("$streams", newEvent("$>", fmt.Sprintf("%d@%s", e.revision, e.stream)))
	case 4:
		l.write("linkage-1", newEvent("Coupled", `{}`))
	}
}
