package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Screen refuses a new destination that is known to be bad, beyond what the rules list.
type Screen interface {
	Check(ctx context.Context, destination domain.Destination) error
}

// screen refuses a new destination that a rule lists, or that the configured Screen knows to be bad.
func (s *Service) screen(ctx context.Context, destination domain.Destination) error {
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
	return s.config.Screen.Check(ctx, destination)
}
