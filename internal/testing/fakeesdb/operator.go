package fakeesdb

import (
	"math"

	"github.com/google/uuid"
)

// Write adds an event as another application would, with no checks.
func (s *Server) Write(stream, eventType, data, metadata string) {
	e := newEvent(eventType, data)
	e.metadata = []byte(metadata)
	s.put(stream, e)
}

// Truncate hides a stream's events before a revision. They stay in $all.
func (s *Server) Truncate(stream string, before int64) { s.put("$$"+stream, truncation(before)) }

// SoftDelete makes a stream read as missing. If it is written again, its numbering carries on.
func (s *Server) SoftDelete(stream string) { s.Truncate(stream, softDeleted) }

// Tombstone deletes a stream for good.
func (s *Server) Tombstone(stream string) { s.put(stream, newEvent(tombstoneType, "")) }

func (s *Server) put(stream string, e *event) {
	l := s.cluster.log
	l.mu.Lock()
	defer l.mu.Unlock()
	l.write(stream, e)
}

// Backup gives a function that restores the log to what it is now, after which positions are handed out again.
func (s *Server) Backup() (restore func()) {
	l := s.cluster.log
	saved, _ := l.prefix(math.MaxInt)
	return func() {
		l.mu.Lock()
		l.all, l.streams, l.recent = nil, map[string]stream{}, map[uuid.UUID]*event{}
		for _, e := range saved {
			l.index(e)
		}
		l.mu.Unlock()
		s.DropSubscriptions()
	}
}
