package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore/erasure"
)

// Disable switches a link off.
func (s *Service) Disable(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	return s.changeAsOwner(ctx, caller, change, withoutClock(domain.Link.Disable))
}

// Enable switches a link on again.
func (s *Service) Enable(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	enable := func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		events, err := link.Enable(reason)
		if err != nil {
			return nil, err
		}
		return events, s.screenIfUnscreened(ctx, caller, link)
	}
	return s.changeAsOwner(ctx, caller, change, enable)
}

// screenIfUnscreened comes before a link is switched on. If it was imported unscreened, it must pass the screen now.
func (s *Service) screenIfUnscreened(ctx context.Context, caller domain.Caller, link domain.Link) error {
	if !link.Unscreened {
		return nil
	}
	return s.screenLeads(ctx, caller.Account, link.Leads())
}

// Delete takes a link out of service until it is restored or purged.
func (s *Service) Delete(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	changed, err := s.changeOwnLink(ctx, caller, change, caller.MayDelete, withoutClock(domain.Link.Delete))
	return changed.current, err
}

// Restore brings back a deleted link.
func (s *Service) Restore(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	return s.changeAsOwner(ctx, caller, change, withoutClock(domain.Link.Restore))
}

// Purge ends a link for good. While a report on it is open, its owner's purge only deletes it.
func (s *Service) Purge(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	// This may wait for the dashboard, and so must not hold the link's turn.
	open, findErr := s.findAllOpen(ctx, change.Code)
	purge := func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		events, err := link.Purge(caller, reason)
		if len(events) == 0 {
			return nil, err
		}
		if err := erasure.CheckErasable(ctx, s.store, link); err != nil {
			return nil, err
		}
		switch {
		case caller.PurgesReportedLinks():
			return events, nil
		case len(open.ids) > 0:
			return link.Delete(reason)
		}
		return events, findErr
	}
	changed, err := s.changeOwnLink(ctx, caller, change, caller.MayDispose, purge)
	return changed.current, err
}

// withoutClock adapts a decision that does not depend on the time.
func withoutClock(decide func(domain.Link, domain.Reason) ([]domain.Event, error)) linkDecision {
	return func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		return decide(link, reason)
	}
}
