package commands

import (
	"context"
	"slices"
	"sync"
	"time"

	"linkledger/domain"
)

// ChangeLimits bound how fast an account can add to the log, other than by making links. Each method counts one, and
// refuses it if that is past a limit.
type ChangeLimits interface {
	// TakeLinkChange counts a change to a link, against both the link and the account.
	TakeLinkChange(ctx context.Context, caller domain.Caller, code domain.Code) error
	// TakeChangeTo counts a change to an account or a team, against both that pair and the caller.
	TakeChangeTo(ctx context.Context, caller domain.Caller, subject domain.OwnerID) error
	// TakeChange counts a request that records nothing but its idempotency key.
	TakeChange(ctx context.Context, caller domain.Caller) error
	TakeSignIn(ctx context.Context, caller domain.Caller) error
}

type noChangeLimits struct{}

func (noChangeLimits) TakeLinkChange(context.Context, domain.Caller, domain.Code) error  { return nil }
func (noChangeLimits) TakeChangeTo(context.Context, domain.Caller, domain.OwnerID) error { return nil }
func (noChangeLimits) TakeChange(context.Context, domain.Caller) error                   { return nil }
func (noChangeLimits) TakeSignIn(context.Context, domain.Caller) error                   { return nil }

// limited counts an owner's decision if it will add to the log, once however often it is decided again.
// A repeated request decides nothing, and so is never counted.
func (s *Service) limited(
	ctx context.Context, caller domain.Caller, code domain.Code, decide linkDecision,
) linkDecision {
	takeLinkChange := sync.OnceValue(func() error { return s.config.ChangeLimits.TakeLinkChange(ctx, caller, code) })
	return func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error) {
		events, err := decide(link, reason, now)
		if err != nil {
			return nil, err
		}
		return events, s.count(ctx, caller, events, takeLinkChange)
	}
}

// limitedOnAccount is limited, for a change that anyone may make to an account: to their keys, or to its teams.
func (s *Service) limitedOnAccount(ctx context.Context, decide accountDecision) accountDecision {
	var take func() error
	return func(account domain.Account, caller domain.Caller, reason domain.Reason) ([]domain.Event, error) {
		events, err := decide(account, caller, reason)
		if err != nil {
			return nil, err
		}
		if take == nil {
			take = s.takeChangeTo(ctx, caller, account.ID.Owner())
		}
		return events, s.count(ctx, caller, events, take)
	}
}

// takeChangeTo gives a function that counts one change, however often it is called.
func (s *Service) takeChangeTo(ctx context.Context, caller domain.Caller, subject domain.OwnerID) func() error {
	return sync.OnceValue(func() error { return s.config.ChangeLimits.TakeChangeTo(ctx, caller, subject) })
}

// count charges the caller for what a decision will add to the log. take counts a change.
func (s *Service) count(ctx context.Context, caller domain.Caller, events []domain.Event, take func() error) error {
	switch {
	case slices.ContainsFunc(events, isLimited):
		return take()
	case len(events) > 0:
		return nil
	case requestOf(ctx) != nil && caller.OnlyLink != "":
		// Manage keys cost little, so no limit on each would bound what they could add to the log.
		return domain.ErrAlreadyDone
	case requestOf(ctx) != nil:
		return s.config.ChangeLimits.TakeChange(ctx, caller)
	}
	return nil
}

// isLimited is false for the owner's own takedown, the end of some access, and an appeal. None needs a limit: the first
// two can only happen again after a change that is counted, and the last after another block.
func isLimited(event domain.Event) bool {
	switch event.(type) {
	case domain.LinkDisabled, domain.LinkDeleted, domain.LinkPurged, domain.AppealFiled,
		domain.KeyRevoked, domain.TeamLeft, domain.WebhookRemoved:
		return false
	}
	return true
}
