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
	op, reason, err := permit(caller, domain.Caller.MayModerate, reasonText)
	if err != nil {
		return domain.Rule{}, err
	}
	added, err := domain.ParseRule(domainName, urlPrefix, reason)
	if err != nil {
		return domain.Rule{}, err
	}
	add := func(rules domain.Rules) ([]domain.Event, error) {
		return rules.Add(added)
	}
	rules, err := changeStream(ctx, s, op, eventstore.RuleStream, add)
	rule, _ := rules.Rule(added.RuleID)
	return rule, err
}

// RemoveRule ends a rule, and gives it as it was.
func (s *Service) RemoveRule(
	ctx context.Context, caller domain.Caller, id domain.RuleID, reasonText string,
) (rule domain.Rule, err error) {
	op, reason, err := permit(caller, domain.Caller.MayModerate, reasonText)
	if err != nil {
		return domain.Rule{}, err
	}
	_, err = changeStream(ctx, s, op, eventstore.RuleStream, func(rules domain.Rules) ([]domain.Event, error) {
		rule, _ = rules.Rule(id)
		events, err := rules.Remove(id, reason)
		if err != nil {
			return nil, err
		}
		return events, shownOf(ctx).CheckRule(rule)
	})
	return rule, err
}
