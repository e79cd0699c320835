package commands

import (
	"context"
	"time"

	"linkledger/domain"
)

// Disable switches a link off.
func (s *Service) Disable(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	return s.changeAsOwner(ctx, caller, change, withoutClock(domain.Link.Disable))
}

// Enable switches a link on again.
func (s *Service) Enable(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	return s.changeAsOwner(ctx, caller, change, withoutClock(domain.Link.Enable))
}

// Delete takes a link out of service until it is restored or purged.
func (s *Service) Delete(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	return s.changeAsOwner(ctx, caller, change, withoutClock(domain.Link.Delete))
}

// Restore brings back a deleted link.
func (s *Service) Restore(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	return s.changeAsOwner(ctx, caller, change, withoutClock(domain.Link.Restore))
}

// Purge ends a link for good.
func (s *Service) Purge(ctx context.Context, caller domain.Caller, change Change) (domain.Link, error) {
	purge := func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		return link.Purge(caller, reason)
	}
	return s.changeAsOwner(ctx, caller, change, purge)
}

// withoutClock adapts a decision that does not depend on the time.
func withoutClock(decide func(domain.Link, domain.Reason) ([]domain.Event, error)) linkDecision {
	return func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		return decide(link, reason)
	}
}
