package resolution

import (
	"context"
	"errors"
	"sync/atomic"

	"linkledger/domain"
	"linkledger/eventstore"
)

const (
	// maxStandbyEvents is the length from which a stream is left to the primary, whose reader has snapshots.
	maxStandbyEvents = 64
	maxRefusals      = 4
)

var errOtherHistory = errors.New("the standby has an event that the primary lacks, so it is read no further")

// A StandbyLog is a copy of the log near this process. It may be behind by any amount, and after a fail-over it may
// have events that the primary has lost.
type StandbyLog interface {
	Newest(ctx context.Context) (eventstore.Bookmark, error)
	// ReadThrough gives up to limit of a stream's first records, and none from after an event. It gives none at all
	// unless the copy holds that event.
	ReadThrough(
		ctx context.Context, stream eventstore.Stream, through eventstore.Bookmark, limit int,
	) ([]eventstore.Record, error)
}

// A Primary is the log itself.
type Primary interface {
	Holds(ctx context.Context, at eventstore.Bookmark) (bool, error)
}

// A Standby gives copies of links from a StandbyLog, as the shared tier does. They carry no time, so only the process's
// own follower of the primary can say that one is current. A link that the standby lacks is looked for on the primary.
type Standby struct {
	log     StandbyLog
	primary Primary
	// known is the newest event that both have been seen to hold. Up to there, their logs are the same.
	known atomic.Pointer[eventstore.Bookmark]
	// refusals counts the times in a row that the primary has lacked the standby's newest event.
	refusals int
}

// NewStandby makes a Standby that gives nothing until Advance has been called.
func NewStandby(log StandbyLog, primary Primary) *Standby {
	s := &Standby{log: log, primary: primary}
	s.known.Store(&eventstore.Bookmark{})
	return s
}

// Advance finds out how far the standby has come. One goroutine calls it, several times a second.
func (s *Standby) Advance(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	newest, err := s.log.Newest(ctx)
	if err != nil || newest == *s.known.Load() || newest.Stream == "" {
		return err
	}
	held, err := s.primary.Holds(ctx, newest)
	if err != nil {
		return err
	}
	if held {
		s.known.Store(&newest)
		s.refusals = 0
		return nil
	}
	// A synchronous standby can show a commit a moment before the primary does.
	if s.refusals++; s.refusals < maxRefusals {
		return nil
	}
	return errOtherHistory
}

// Lookup implements Shared.
func (s *Standby) Lookup(ctx context.Context, code domain.Code) (Copy, error) {
	known := *s.known.Load()
	if known.Stream == "" {
		return Copy{}, nil
	}
	records, err := s.log.ReadThrough(ctx, eventstore.LinkStream(code), known, maxStandbyEvents)
	if err != nil || len(records) == 0 || len(records) == maxStandbyEvents {
		return Copy{}, err
	}
	link, err := eventstore.Fold(domain.Link{}, records...)
	if err != nil || int(link.Revision) != len(records)-1 {
		// Only the primary's reader can tell an erased value from damage.
		return Copy{}, nil //nolint:nilerr // The primary is read instead.
	}
	return Copy{Link: &link, Through: known.Position}, nil
}

// Offer implements Shared. A standby takes nothing.
func (*Standby) Offer(context.Context, Copy) error { return nil }
