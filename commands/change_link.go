package commands

import (
	"context"
	"fmt"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Change is what every command on an existing link states.
type Change struct {
	Code domain.Code
	// IfRevision, unless nil, lists the revisions at which the caller wants the change made.
	IfRevision []domain.Revision
	// Seen, unless nil, is a revision since which the link's destination must not have changed.
	Seen   *domain.Revision
	Reason string
}

// A linkDecision asks the domain what a command does to a link. It runs again after each conflict.
type linkDecision func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error)

// changeAsOwner runs an owner's command, and gives the link as it is now.
func (s *Service) changeAsOwner(
	ctx context.Context, caller domain.Caller, change Change, decide linkDecision,
) (domain.Link, error) {
	changed, err := s.changeOwnLink(ctx, caller, change, caller.MayManage, decide)
	return changed.current, err
}

// changeOwnLink is the path of every change by an owner. It gives way to urgent changes, and is held to the limits.
func (s *Service) changeOwnLink(
	ctx context.Context, caller domain.Caller, change Change, authorise func(domain.Link) error, decide linkDecision,
) (outcome[domain.Link], error) {
	endTurn, err := s.turns.takeAsOwner(ctx, caller.Account, change.Code)
	if err != nil {
		return outcome[domain.Link]{}, err
	}
	defer endTurn()
	limited := s.limited(ctx, caller, change.Code, decide)
	return runChange(ctx, s, newOperation(caller.Actor()), linkChange(ctx, change, authorise, limited))
}

// changeAsReviewer runs a reviewer's command, closes the reports that it answers, and gives the link as it is now.
func (s *Service) changeAsReviewer(
	ctx context.Context, caller domain.Caller, change Change, decide linkDecision,
) (domain.Link, error) {
	if err := caller.MayModerate(); err != nil {
		return domain.Link{}, err
	}
	op := newOperation(caller.Actor())
	var recorded []domain.Event
	remember := func(link domain.Link, reason domain.Reason, now time.Time) (events []domain.Event, err error) {
		recorded, err = decide(link, reason, now)
		return recorded, err
	}
	changed, err := s.changeUrgently(ctx, op, change, caller.MayRead, remember)
	if err == nil && len(recorded) > 0 {
		ctx, cancel := context.WithTimeout(ctx, closeReportsWait)
		defer cancel()
		_ = s.closeReports(ctx, op, change.Code, domain.Fact{Event: recorded[0], At: changed.afterChange.UpdatedAt})
	}
	return changed.current, err
}

// changeAsJob runs a job's decision. That cannot be refused and is safe to repeat, so it depends neither on the
// request's idempotency key nor on what its caller was shown.
func (s *Service) changeAsJob(
	ctx context.Context, op operation, code domain.Code, decide func(domain.Link, time.Time) []domain.Event,
) (domain.Link, error) {
	ctx = IfShown(withoutRequest(ctx), nothingShown{})
	neverRefuse := func(link domain.Link, _ domain.Reason, now time.Time) ([]domain.Event, error) {
		return decide(link, now), nil
	}
	changed, err := s.changeUrgently(ctx, op, Change{Code: code}, nil, neverRefuse)
	return changed.current, err
}

// changeUrgently is the path of every change by a reviewer or a job. It goes ahead of owners, and has no limit.
func (s *Service) changeUrgently(
	ctx context.Context, op operation, change Change, authorise func(domain.Link) error, decide linkDecision,
) (outcome[domain.Link], error) {
	endTurn, err := s.turns.takeUrgent(ctx, change.Code)
	if err != nil {
		return outcome[domain.Link]{}, err
	}
	defer endTurn()
	urgent := linkChange(ctx, change, authorise, decide)
	urgent.urgent = true
	return runChange(ctx, s, op, urgent)
}

// linkChange adds the checks that every change to a link has. authorise may be nil.
func linkChange(
	ctx context.Context, change Change, authorise func(domain.Link) error, decide linkDecision,
) streamChange[domain.Link] {
	checked := func(link domain.Link, now time.Time) ([]domain.Event, error) {
		if change.IfRevision != nil && !slices.Contains(change.IfRevision, link.Revision) {
			return nil, &domain.Refusal{
				Kind: domain.Outdated, Cause: "revision-mismatch",
				Message: fmt.Sprintf("the link has changed: it is at revision %d", link.Revision),
			}
		}
		if err := link.CheckSeen(change.Seen); err != nil {
			return nil, err
		}
		reason, err := domain.ParseReason(change.Reason)
		if err != nil {
			return nil, err
		}
		events, err := decide(link, reason, now)
		if err != nil || len(events) == 0 {
			return nil, err
		}
		return events, shownOf(ctx).CheckLink(link)
	}
	return streamChange[domain.Link]{stream: eventstore.LinkStream(change.Code), authorise: authorise, decide: checked}
}
