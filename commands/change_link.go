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
func (s *Service) manage(ctx context.Context, caller domain.Caller, change Change, decide decision) (domain.Link, error) {
	return s.changeLink(ctx, newOperation(caller.Actor()), change, caller.MayManage, decide)
}

// review runs a reviewer's command.
func (s *Service) review(ctx context.Context, caller domain.Caller, change Change, decide decision) (domain.Link, error) {
	if err := caller.Require(domain.RoleReviewer); err != nil {
		return domain.Link{}, err
	}
	return s.changeLink(ctx, newOperation(caller.Actor()), change, caller.MayRead, decide)
}

// impose runs a job's decision, which cannot be refused.
func (s *Service) impose(ctx context.Context, op operation, code domain.Code, decide func(domain.Link, time.Time) []domain.Event) (domain.Link, error) {
	return s.changeLink(ctx, op, Change{Code: code}, anyLink, func(link domain.Link, _ domain.Reason, now time.Time) ([]domain.Event, error) {
		return decide(link, now), nil
	})
}

func (s *Service) changeLink(ctx context.Context, op operation, change Change, authorise func(domain.Link) error, decide decision) (domain.Link, error) {
	return retryConflicts(ctx, func() (domain.Link, error) {
		link, err := eventstore.LoadLink(ctx, s.store, change.Code)
		if err != nil {
			return domain.Link{}, err
		}
		if err := authorise(link); err != nil {
			return domain.Link{}, err
		}
		if change.IfRevision != nil && !slices.Contains(change.IfRevision, link.Revision) {
			return domain.Link{}, &domain.Refusal{
				Kind: domain.Outdated, Cause: "revision-mismatch", Message: fmt.Sprintf("the link has changed: it is at revision %d", link.Revision),
			}
		}
		reason, err := domain.ParseReason(change.Reason)
		if err != nil {
			return domain.Link{}, err
		}
		now := s.now(link.UpdatedAt)
		events, err := decide(link, reason, now)
		if err != nil {
			return domain.Link{}, err
		}
		return record(ctx, s, op, link, write{stream: eventstore.LinkStream(change.Code), after: link.Revision, at: now, events: events})
	})
}

func anyLink(domain.Link) error { return nil }
