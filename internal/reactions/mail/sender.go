package mail

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"linkledger/internal/jobs"
	"linkledger/internal/reactions"
)

const (
	pollInterval = 500 * time.Millisecond
	// A letter is sent once nothing has been added to it for quietTime, or it has waited for maxGatherTime.
	// So a sweep makes one mail, or a few.
	quietTime     = 2 * time.Second
	maxGatherTime = time.Minute
	// turnTime is how long a pass goes on before the outbox is read again, for owners' letters to go first.
	turnTime = 5 * time.Second
	// maxOutagePause is the longest between two tries of an SMTP server that cannot be used.
	maxOutagePause = 30 * time.Second
)

// A Sender empties the outbox. Any number of workers may have one, and they take turns. A mail is repeated only if its
// worker fails between the server's taking it and the note of that, and then it has the same Message-ID.
type Sender struct {
	Config
	// After a failure of the SMTP server, the next try waits for retryAt. The pause doubles each time.
	pause   time.Duration
	retryAt time.Time
}

// Run sends until the context ends.
func (s *Sender) Run(ctx context.Context) {
	var pruning sync.WaitGroup
	defer pruning.Wait()
	pruning.Go(func() { jobs.Repeat(ctx, s.Logger, "forgetting old mail", time.Hour, s.ForgetOldMail) })
	jobs.Repeat(ctx, s.Logger, "sending mail", pollInterval, s.SendDue)
}

// SendDue makes one pass over the letters that are ready. If the SMTP server fails, they all stay in the outbox.
func (s *Sender) SendDue(ctx context.Context) error {
	if s.Now().Before(s.retryAt) {
		return nil
	}
	// This look saves taking the lease, which is a write, when there is nothing to do.
	if letters, err := s.ready(ctx); err != nil || len(letters) == 0 {
		return err
	}
	return reactions.Exclusively(ctx, s.Side, "mail-sender", s.Ledger.Epoch, func(ctx context.Context) error {
		err := s.sendReady(ctx)
		if failure, ok := errors.AsType[serverFailure](err); ok && ctx.Err() == nil {
			return s.backOff(ctx, failure)
		}
		if err != nil {
			return err
		}
		s.pause = 0
		return s.Side.Delete(ctx, s.failureKey())
	})
}

func (s *Sender) backOff(ctx context.Context, failure serverFailure) error {
	if s.pause == 0 {
		s.Logger.WarnContext(ctx, "the SMTP server cannot be used, so mail waits", "error", failure)
	}
	s.pause = min(max(2*s.pause, time.Second), maxOutagePause)
	s.retryAt = s.Now().Add(s.pause)
	return s.Side.Put(ctx, s.failureKey(), failure.Error())
}

// ready gives one letter for each recipient whose mail should go now. Owners come first, since anyone can make
// letters to reporters.
func (s *Sender) ready(ctx context.Context) ([]letter, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	now := s.Now()
	due, err := readOutbox(ctx, s.Side, dueKey(now))
	if err != nil || len(due) == 0 {
		return nil, err
	}
	if paused, err := s.paused(ctx); err != nil || paused {
		return nil, err
	}
	var toOwners, toReporters []letter
	for _, l := range byRecipient(due) {
		stillGrowing := now.Sub(l.grewAt) < quietTime && now.Sub(l.QueuedAt) < maxGatherTime
		switch {
		case stillGrowing:
		case l.Owner != "":
			toOwners = append(toOwners, l)
		default:
			toReporters = append(toReporters, l)
		}
	}
	return slices.Concat(toOwners, toReporters), nil
}

func (s *Sender) sendReady(ctx context.Context) error {
	began := s.Now()
	letters, err := s.ready(ctx)
	if err != nil {
		return err
	}
	session := &session{server: s.Server}
	defer session.close()
	for i := range letters {
		if err := s.deliver(ctx, session, &letters[i]); err != nil || s.Now().Sub(began) > turnTime {
			return err
		}
	}
	return nil
}
