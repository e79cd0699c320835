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

// screenLeads screens each of a link's new destinations. A refusal names the field that holds the one at fault.
func (s *Service) screenLeads(ctx context.Context, account domain.AccountID, leads []domain.Lead) error {
	if len(leads) > 1 && ctx.Value(lookUpKey{}) == nil {
		ctx = s.withLookUp(ctx, account, domain.URLsOf(leads))
	}
	for _, lead := range leads {
		if err := s.screen(ctx, account, lead.URL); err != nil {
			return domain.InField(lead.Field, err)
		}
	}
	return nil
}

// screen refuses an account's new destination if a rule lists it, or the configured Screen knows it to be bad.
func (s *Service) screen(ctx context.Context, account domain.AccountID, destination domain.Destination) error {
	rules, err := s.rules.load(ctx, s.store, eventstore.RuleStream)
	if err != nil {
		return err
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
