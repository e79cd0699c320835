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
	Reason     string
}

type decision func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error)

// manage runs an owner's command.
func (s *Service) manage(
	ctx context.Context, caller domain.Caller, change Change, decide decision,
) (domain.Link, error) {
	return s.changeLink(ctx, newOperation(caller.Actor()), change, caller.MayManage, decide)
}

// review runs a reviewer's command.
func (s *Service) review(
	ctx context.Context, caller domain.Caller, change Change, decide decision,
) (domain.Link, error) {
	if err := caller.Require(domain.RoleReviewer); err != nil {
		return domain.Link{}, err
	}
	return s.changeLink(ctx, newOperation(caller.Actor()), change, caller.MayRead, decide)
}

// impose runs a job's decision, which cannot be refused and is safe to repeat.
func (s *Service) impose(
	ctx context.Context, op operation, code domain.Code, decide func(domain.Link, time.Time) []domain.Event,
) (domain.Link, error) {
	ctx = IfShown(withoutRequest(ctx), nothingShown{})
	return s.changeLink(
		ctx,
		op,
		Change{Code: code},
		anyLink,
		func(link domain.Link, _ domain.Reason, now time.Time) ([]domain.Event, error) {
			return decide(link, now), nil
		},
	)
}

// changeLink changes a link, and gives it as it is now.
func (s *Service) changeLink(
	ctx context.Context, op operation, change Change, authorise func(domain.Link) error, decide decision,
) (domain.Link, error) {
	changed, err := runChange(ctx, s, op, linkChange(ctx, change, authorise, decide))
	return changed.current, err
}

// linkChange adds to a decision the checks that every change to a link has.
func linkChange(
	ctx context.Context, change Change, authorise func(domain.Link) error, decide decision,
) streamChange[domain.Link] {
	checked := func(link domain.Link, now time.Time) ([]domain.Event, error) {
		if change.IfRevision != nil && !slices.Contains(change.IfRevision, link.Revision) {
			return nil, &domain.Refusal{
				Kind: domain.Outdated, Cause: "revision-mismatch",
				Message: fmt.Sprintf("the link has changed: it is at revision %d", link.Revision),
			}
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

func anyLink(domain.Link) error { return nil }
