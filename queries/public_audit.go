package queries

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"linkledger/domain"
)

// These bound what all outsiders together can ask of a process, however many addresses they have.
const (
	publicSignInterval = 500 * time.Millisecond
	publicReadInterval = 5 * time.Millisecond
	publicSignTimeout  = 8 * time.Second
)

// A pacer lets callers work one at a time, in the order they came, and no more often than once in an interval.
type pacer struct {
	interval time.Duration
	turn     *semaphore.Weighted
	// next is the earliest time for more work. Only the holder of the turn uses it.
	next time.Time
}

func newPacer(interval time.Duration) *pacer {
	return &pacer{interval: interval, turn: semaphore.NewWeighted(1)}
}

// awaitInterval is called by the holder of the turn, before it works.
func (p *pacer) awaitInterval(ctx context.Context) error {
	select {
	case <-time.After(time.Until(p.next)):
		p.next = time.Now().Add(p.interval)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// paceStranger makes a caller with no account wait for a turn to read the stores. Call done after the read.
func (s *Service) paceStranger(ctx context.Context, caller domain.Caller) (done func(), err error) {
	if caller.Account != "" {
		return func() {}, nil
	}
	if !s.config.PublicAudit {
		return nil, caller.MayAudit()
	}
	if err := s.publicReads.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	done = func() { s.publicReads.turn.Release(1) }
	if err := s.publicReads.awaitInterval(ctx); err != nil {
		done()
		return nil, err
	}
	return done, nil
}

// A sharedSigner gives one checkpoint to all who asked while it waited to sign. So it signs at a bounded rate, and yet
// nobody gets a checkpoint from before they asked.
type sharedSigner struct {
	sign  func(context.Context) (string, error)
	pacer *pacer
	// rounds counts the signings that have begun.
	rounds atomic.Int64
	// signed and err are the result of the last round. Only the holder of the pacer's turn uses them.
	signed string
	err    error
}

func (s *sharedSigner) checkpoint(ctx context.Context) (string, error) {
	roundsBefore := s.rounds.Load()
	if err := s.pacer.turn.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer s.pacer.turn.Release(1)
	if s.rounds.Load() > roundsBefore {
		return s.signed, s.err
	}
	if err := s.pacer.awaitInterval(ctx); err != nil {
		return "", err
	}
	// Others are waiting for this round, so it goes on even if this caller leaves.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), publicSignTimeout)
	defer cancel()
	s.rounds.Add(1)
	s.signed, s.err = s.sign(ctx)
	return s.signed, s.err
}
