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
	// TakeChange counts a request that records nothing but its idempotency key.
	TakeChange(ctx context.Context, caller domain.Caller) error
	TakeSignIn(ctx context.Context, caller domain.Caller) error
}

type noChangeLimits struct{}

func (noChangeLimits) TakeLinkChange(context.Context, domain.Caller, domain.Code) error { return nil }
func (noChangeLimits) TakeChange(context.Context, domain.Caller) error                  { return nil }
func (noChangeLimits) TakeSignIn(context.Context, domain.Caller) error                  { return nil }

// limited counts an owner's decision if it will add to the log, once however often it is decided again.
// A repeated request decides nothing, and so is never counted.
func (s *Service) limited(
	ctx context.Context, caller domain.Caller, code domain.Code, decide linkDecision,
) linkDecision {
	takeLinkChange := sync.OnceValue(func() error { return s.config.ChangeLimits.TakeLinkChange(ctx, caller, code) })
	return func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error) {
		events, err := decide(link, reason, now)
		switch {
		case err != nil || slices.ContainsFunc(events, isNeverLimited):
			return events, err
		case len(events) > 0:
			return events, takeLinkChange()
		case requestOf(ctx) != nil:
			return nil, s.config.ChangeLimits.TakeChange(ctx, caller)
		}
		return nil, nil
	}
}

// isNeverLimited reports whether an event is the owner's own takedown, or an appeal. Neither needs a limit: the first
// can only happen again after a change that is counted, and the second after another block.
func isNeverLimited(event domain.Event) bool {
	switch event.(type) {
	case domain.LinkDisabled, domain.LinkDeleted, domain.LinkPurged, domain.AppealFiled:
		return true
	}
	return false
}
