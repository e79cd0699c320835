package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// AddRule lists a domain or a URL prefix. New links to it are refused, and the next scan blocks those that exist.
func (s *Service) AddRule(
	ctx context.Context, caller domain.Caller, domainName, urlPrefix, reasonText string,
) (domain.Rule, error) {
	op, reason, err := permit(caller, domain.RoleReviewer, reasonText)
	if err != nil {
		return domain.Rule{}, err
	}
	added, err := domain.ParseRule(domainName, urlPrefix, reason)
	if err != nil {
		return domain.Rule{}, err
	}
	rules, err := changeStream(
		ctx,
		s,
		op,
		eventstore.RuleStream,
		func(rules domain.Rules) ([]domain.Event, error) { return rules.Add(added), nil },
	)
	rule, _ := rules.Rule(added.RuleID)
	return rule, err
}

// RemoveRule ends a rule, and gives it as it was.
func (s *Service) RemoveRule(
	ctx context.Context, caller domain.Caller, id domain.RuleID, reasonText string,
) (rule domain.Rule, err error) {
	op, reason, err := permit(caller, domain.RoleReviewer, reasonText)
	if err == nil {
		_, err = changeStream(ctx, s, op, eventstore.RuleStream, func(rules domain.Rules) ([]domain.Event, error) {
			rule, _ = rules.Rule(id)
			events, err := rules.Remove(id, reason)
			if err != nil {
				return nil, err
			}
			return events, shownOf(ctx).CheckRule(rule)
		})
	}
	return rule, err
}

// screen refuses a new destination that a rule lists, or that the configured Screen knows to be bad.
func (s *Service) screen(ctx context.Context, destination domain.Destination) error {
	rules, fresh := s.rules.get(eventstore.RuleStream)
	if !fresh {
		var err error
		if rules, err = s.rules.fill(ctx, s.store, eventstore.RuleStream); err != nil {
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
