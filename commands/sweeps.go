package commands

import (
	"context"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A SweepCounter counts the links that sweeps are about. Each count says whether it includes every earlier change.
type SweepCounter interface {
	// CountTarget counts the links that a sweep would block.
	CountTarget(ctx context.Context, target domain.SweepTarget) (links int, current bool, err error)
	// CountSpared counts the links that still have a sweep's block because its undo passed over them.
	CountSpared(ctx context.Context, sweep domain.Sweep) (links int, current bool, err error)
}

// StartSweep asks for every link of a target to be blocked, however many there are. A worker does it.
func (s *Service) StartSweep(
	ctx context.Context, caller domain.Caller, target domain.SweepTarget, reasonText string, input BlockLink,
) (domain.Sweep, error) {
	return s.StartSweepUpTo(ctx, caller, target, reasonText, input, nil)
}

// StartSweepUpTo is StartSweep for a caller who has seen a dry run. Unless maxLinks is nil, it is refused if the target
// now has more links than that. Once started, the sweep also blocks the links that are made while it runs.
func (s *Service) StartSweepUpTo(
	ctx context.Context, caller domain.Caller, target domain.SweepTarget, reasonText string, input BlockLink,
	maxLinks *int,
) (domain.Sweep, error) {
	_, reason, err := permit(caller, domain.Caller.MayModerate, reasonText)
	faults := fieldErrors{err}
	started := domain.SweepStarted{
		SweepID:     domain.SweepID(newID(ctx, "sweep", 8)),
		SweepTarget: target,
		By:          caller.Account,
		Reason:      reason,
		Ground:      parse(&faults, domain.ParseGround, input.Ground),
		Note:        parse(&faults, domain.ParseNote, input.Note),
	}
	events, err := started.Start()
	faults.keep(err)
	if faults.err != nil {
		return domain.Sweep{}, faults.err
	}
	if err := s.checkSweptOwner(ctx, target.Account); err != nil {
		return domain.Sweep{}, err
	}
	op := sweepOperation(started.SweepID, caller.Actor())
	start := func(domain.Sweep) ([]domain.Event, error) { return events, s.checkSweepSize(ctx, target, maxLinks) }
	return changeStream(ctx, s, op, eventstore.SweepStream(started.SweepID), start)
}

func (s *Service) checkSweptOwner(ctx context.Context, owner domain.OwnerID) error {
	if owner == "" || owner == domain.AnonymousOwner {
		return nil
	}
	_, exists, err := s.store.ReadLast(ctx, eventstore.OwnerStream(owner))
	if err == nil && !exists {
		return domain.ErrAccountNotFound
	}
	return err
}

func (s *Service) checkSweepSize(ctx context.Context, target domain.SweepTarget, maxLinks *int) error {
	if maxLinks == nil {
		return nil
	}
	if *maxLinks < 0 {
		return domain.InvalidValue("maxLinks", "must not be negative")
	}
	links, current, err := s.config.Sweeps.CountTarget(ctx, target)
	if err != nil {
		return err
	}
	if err := domain.CheckSweepSize(links, *maxLinks); err != nil || current {
		return err
	}
	return ErrFinderBehind
}

// UndoSweep asks for a sweep's blocks, and no others, to be lifted. A worker does it.
func (s *Service) UndoSweep(
	ctx context.Context, caller domain.Caller, id domain.SweepID, reasonText string,
) (domain.Sweep, error) {
	_, reason, err := permit(caller, domain.Caller.MayModerate, reasonText)
	if err != nil {
		return domain.Sweep{}, err
	}
	undo := func(sweep domain.Sweep) ([]domain.Event, error) {
		sweep, err := s.withStillBlocked(ctx, sweep)
		if err != nil {
			return nil, err
		}
		return sweep.StartUndo(caller, reason)
	}
	sweep, err := changeStream(ctx, s, sweepOperation(id, caller.Actor()), eventstore.SweepStream(id), undo)
	if err != nil {
		return domain.Sweep{}, err
	}
	return s.withStillBlocked(ctx, sweep)
}

// withStillBlocked tells a sweep that is partly undone from one that is undone.
func (s *Service) withStillBlocked(ctx context.Context, sweep domain.Sweep) (domain.Sweep, error) {
	if !sweep.MayHaveSpared() {
		return sweep, nil
	}
	links, current, err := s.config.Sweeps.CountSpared(ctx, sweep)
	if err == nil && links == 0 && !current {
		err = ErrFinderBehind
	}
	return sweep.WithStillBlocked(links), err
}

// sweepOperation is one operation for all of a sweep's events, whoever records them.
func sweepOperation(id domain.SweepID, actor domain.Actor) operation {
	return operation{id: uuid.NewSHA1(uuid.Nil, []byte(id.BlockID())), actor: actor}
}

// The rest is for workers. A sweep that has changed since it was loaded gives eventstore.ErrConflict.

// ClaimForSweep records links that a sweep is about to block.
func (s *Service) ClaimForSweep(ctx context.Context, sweep domain.Sweep, codes []domain.Code) (domain.Sweep, error) {
	return s.extendSweep(ctx, sweep, sweep.Claim(codes))
}

// AdvanceSweep records that the work of a sweep's present status is done.
func (s *Service) AdvanceSweep(ctx context.Context, sweep domain.Sweep) (domain.Sweep, error) {
	return s.extendSweep(ctx, sweep, sweep.Advance())
}

func (s *Service) extendSweep(ctx context.Context, sweep domain.Sweep, events []domain.Event) (domain.Sweep, error) {
	op := sweepOperation(sweep.SweepID, domain.JobSweep.Actor())
	return extend(ctx, s, op, eventstore.SweepStream(sweep.SweepID), sweep, events)
}

// SweepLinks blocks links that the sweep has claimed or, if it is being undone, unblocks them. It is safe to repeat.
func (s *Service) SweepLinks(ctx context.Context, sweep domain.Sweep, codes []domain.Code) error {
	op := sweepOperation(sweep.SweepID, domain.JobSweep.Actor())
	decide := sweep.Block
	if sweep.Undo.Reason != "" {
		decide = sweep.Unblock
	}
	sweeping, ctx := errgroup.WithContext(ctx)
	sweeping.SetLimit(bulkConcurrency / 2)
	for _, code := range codes {
		sweeping.Go(func() error {
			_, err := s.changeAsJob(ctx, op, code, func(link domain.Link, _ time.Time) []domain.Event {
				return decide(link)
			})
			return err
		})
	}
	return sweeping.Wait()
}
