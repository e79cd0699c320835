package console

import (
	"context"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/queries"
)

// A ruleRow has its own digest. As a subject of the page, each rule would be in the form of every other row too.
type ruleRow struct {
	domain.Rule
	Digest string
}

func (s *server) showRules(ctx context.Context, r *request) (reply, error) {
	rules, err := s.Queries.Rules(ctx, r.caller, queries.Paging{})
	var newestFirst []ruleRow
	for _, rule := range slices.Backward(rules.Items) {
		newestFirst = append(newestFirst, ruleRow{Rule: rule, Digest: ruleSubject(rule).digest(ruleReason)})
	}
	return page{view: "rules", Title: "Blocklist", Section: "/rules", Data: newestFirst}, err
}

func (s *server) changeRules(ctx context.Context, r *request) (reply, error) {
	if r.form.name == "remove" {
		_, err := s.Commands.RemoveRule(ctx, r.caller, domain.RuleID(r.form.get("rule")), "")
		return done("/rules", "The rule is removed. The blocks that it caused stay."), err
	}
	var name, prefix string
	switch match := r.form.get("match"); {
	case match == "":
		return nil, domain.InvalidValue("match", "is required")
	case strings.Contains(match, "/"):
		prefix, _ = domain.CompleteURL(match) // A rule matches whatever the scheme.
	default:
		name = match
	}
	_, err := s.Commands.AddRule(ctx, r.caller, name, prefix, r.form.get("reason"))
	return done("/rules", "The rule is in force."), renamed(err, "match", "domain", "urlPrefix")
}
