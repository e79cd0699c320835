package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Screen refuses new destinations that are known to be bad, beyond what the rules list.
type Screen interface {
	// LookUp asks outside services about an account's destinations, all together, and gives the check for any of them.
	LookUp(ctx context.Context, account domain.AccountID, destinations []domain.Destination) DestinationCheck
}

// A DestinationCheck refuses a destination that is known to be bad. It is safe for concurrent use.
type DestinationCheck func(ctx context.Context, destination domain.Destination) error

type lookUpKey struct{}

// withLookUp looks up every destination of a bulk request at once. Under the context that it gives, screen must be
// asked only about those.
func (s *Service) withLookUp(
	ctx context.Context, account domain.AccountID, destinations []domain.Destination,
) context.Context {
	if s.config.Screen == nil {
		return ctx
	}
	return context.WithValue(ctx, lookUpKey{}, s.config.Screen.LookUp(ctx, account, destinations))
}

// screen refuses an account's new destination if a rule lists it, or the configured Screen knows it to be bad.
func (s *Service) screen(ctx context.Context, account domain.AccountID, destination domain.Destination) error {
	rules, fresh := s.rules.get(eventstore.RuleStream)
	if !fresh {
		var err error
		rules, err = s.rules.fill(ctx, s.store, eventstore.RuleStream)
		if err != nil {
			return err
		}
	}
	if findings := rules.Match(destination); len(findings) > 0 {
		return findings[0].Refusal()
	}
	if s.config.Screen == nil {
		return nil
	}
	check, lookedUp := ctx.Value(lookUpKey{}).(DestinationCheck)
	if !lookedUp {
		check = s.config.Screen.LookUp(ctx, account, []domain.Destination{destination})
	}
	return check(ctx, destination)
}
