package simulation

import (
	"context"
	"slices"
	"sync"
	"time"

	"linkledger/eventstore"
)

// A standby is a copy of the log that lags. Once it has an event that the primary has lost, it stays on that history
// until it is rebuilt.
type standby struct {
	server
	stalled period

	mu      sync.Mutex
	records []eventstore.Record
}

func (s *standby) replicate(ctx context.Context, from *primary, d *dice) {
	for sleep(ctx, d.between(10*time.Millisecond, 400*time.Millisecond)) {
		if !s.stalled.active() {
			s.catchUp(from)
		}
	}
}

func (s *standby) catchUp(from *primary) {
	s.mu.Lock()
	defer s.mu.Unlock()
	records := from.log.Records()
	if len(s.records) == 0 || holds(records, s.records[len(s.records)-1].Bookmark()) {
		s.records = records
	}
}

func (s *standby) rebuild() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records = nil
}

func (s *standby) read() []eventstore.Record {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.records
}

// holds reports whether a whole log has a bookmark's event.
func holds(log []eventstore.Record, at eventstore.Bookmark) bool {
	return slices.ContainsFunc(log, func(record eventstore.Record) bool { return record.ID == at.EventID })
}

// A remoteStandby implements resolution.StandbyLog.
type remoteStandby struct {
	*connection
	standby *standby
}

func (s remoteStandby) Newest(ctx context.Context) (eventstore.Bookmark, error) {
	return call(ctx, s.connection, func(context.Context) (eventstore.Bookmark, error) {
		records := s.standby.read()
		if len(records) == 0 {
			return eventstore.Bookmark{}, nil
		}
		return records[len(records)-1].Bookmark(), nil
	})
}

func (s remoteStandby) ReadThrough(
	ctx context.Context, stream eventstore.Stream, through eventstore.Bookmark, limit int,
) ([]eventstore.Record, error) {
	return call(ctx, s.connection, func(context.Context) (found []eventstore.Record, _ error) {
		records := s.standby.read()
		if !holds(records, through) {
			return nil, nil
		}
		for _, record := range records[:through.Position.Commit] {
			if record.Stream == stream && len(found) < limit {
				found = append(found, record)
			}
		}
		return found, nil
	})
}
