package esdb

import (
	"slices"
	"sync"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"github.com/google/uuid"

	"linkledger/eventstore"
)

const maxStretches = 256

// A mark names an event as well as its position, because a restored log hands out positions again.
type mark struct {
	position eventstore.Position
	id       uuid.UUID
}

func markOf(event *client.RecordedEvent) mark {
	return mark{position: position(event.Position), id: event.EventID}
}

// A stretch is a part of $all, both ends included, with none of our events. A restore only
// ever cuts off the end of the log, so a log that still has the last event has all of it.
type stretch struct {
	first eventstore.Position
	last  mark
}

// extend takes in a stretch that touches this one.
func (s *stretch) extend(other stretch) {
	if other.first.Before(s.first) {
		s.first = other.first
	}
	if s.last.position.Before(other.last.position) {
		s.last = other.last
	}
}

func (s *stretch) overlaps(first, last eventstore.Position) bool {
	return !last.Before(s.first) && !s.last.position.Before(first)
}

// stretches remembers those most recently crossed. Its zero value is ready to use.
type stretches struct {
	mu   sync.Mutex
	list []stretch
}

func (s *stretches) around(at eventstore.Position) (stretch, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, known := range s.list {
		if known.overlaps(at, at) {
			return known, true
		}
	}
	return stretch{}, false
}

// add replaces whatever overlaps the stretch. Merging would vouch for something that may predate a restore.
func (s *stretches) add(crossed stretch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(
		s.list, func(known stretch) bool { return known.overlaps(crossed.first, crossed.last.position) },
	)
	if len(s.list) == maxStretches {
		s.list = slices.Delete(s.list, 0, 1)
	}
	s.list = append(s.list, crossed)
}

func (s *stretches) forget(gone stretch) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(s.list, func(known stretch) bool { return known == gone })
}
