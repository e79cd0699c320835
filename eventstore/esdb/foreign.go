package esdb

import (
	"slices"
	"sync"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"

	"linkledger/eventstore"
)

// The server's $all holds its own events and those of other applications, as well as ours, and reads cannot filter it.
// So the store remembers the ranges of $all in which it found none of our events, and later reads skip them.

const maxForeignRanges = 256

// An eventRef names an event as well as its position, because a restored log hands out positions again.
type eventRef struct {
	position eventstore.Position
	id       uuid.UUID
}

func refOf(event *client.RecordedEvent) eventRef {
	return eventRef{position: position(event.Position), id: event.EventID}
}

// A foreignRange is a part of $all, both ends included, with none of our events. A restore only
// ever cuts off the end of the log, so a log that still has the last event has the whole range.
type foreignRange struct {
	first eventstore.Position
	last  eventRef
}

// extend takes in a range that touches this one.
func (r *foreignRange) extend(other foreignRange) {
	if other.first.Before(r.first) {
		r.first = other.first
	}
	if r.last.position.Before(other.last.position) {
		r.last = other.last
	}
}

func (r *foreignRange) overlaps(other foreignRange) bool {
	return !other.last.position.Before(r.first) && !r.last.position.Before(other.first)
}

// foreignRanges remembers the ranges that were crossed most recently. Its zero value is ready to use.
type foreignRanges struct {
	mu   sync.Mutex
	list []foreignRange
}

// around gives the range that a position is in, if one is known.
func (r *foreignRanges) around(at eventstore.Position) (foreignRange, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, known := range r.list {
		if known.overlaps(foreignRange{first: at, last: eventRef{position: at}}) {
			return known, true
		}
	}
	return foreignRange{}, false
}

// add remembers a range in place of any that overlap it. They are not merged, since an older one may date from
// before a restore, and the log may now have events of ours in it.
func (r *foreignRanges) add(crossed foreignRange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = slices.DeleteFunc(r.list, crossed.overlaps)
	if len(r.list) == maxForeignRanges {
		r.list = slices.Delete(r.list, 0, 1)
	}
	r.list = append(r.list, crossed)
}

func (r *foreignRanges) forget(gone foreignRange) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = slices.DeleteFunc(r.list, func(known foreignRange) bool { return known == gone })
}
