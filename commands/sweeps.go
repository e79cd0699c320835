package commands

import (
	"context"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// StartSweep asks for every link of a target to be blocked. A worker does it.
func (s *Service) StartSweep(
	ctx context.Context, caller domain.Caller, target domain.SweepTarget, reasonText string, input BlockLink,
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
	if target.Account != "" {
		account, err := eventstore.LoadAccount(ctx, s.store, target.Account)
		if err != nil {
			return domain.Sweep{}, err
		}
		if !account.Exists() {
			return domain.Sweep{}, domain.ErrAccountNotFound
		}
	}
	op := sweepOperation(started.SweepID, caller.Actor())
	start := func(domain.Sweep) ([]domain.Event, error) { return events, nil }
	return changeStream(ctx, s, op, eventstore.SweepStream(started.SweepID), start)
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
		return sweep.StartUndo(caller, reason)
	}
	return changeStream(ctx, s, sweepOperation(id, caller.Actor()), eventstore.SweepStream(id), undo)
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
