package console

import (
	"context"
	"slices"
	"strings"

	"linkledger/domain"
)

func (s *server) showRules(ctx context.Context, r *request) (reply, error) {
	rules, err := s.Desk.Rules(ctx, r.caller)
	newestFirst := slices.Clone(rules.List)
	slices.Reverse(newestFirst)
	return page{view: "rules", Title: "Blocklist", Section: "/rules", Data: newestFirst}, err
}

func (s *server) changeRules(ctx context.Context, r *request) (reply, error) {
	if r.form.name == "remove" {
		_, err := s.Commands.RemoveRule(ctx, r.caller, domain.RuleID(r.form.get("rule")), "")
		return done("/rules", "The rule is removed. The blocks that it caused stay."), err
	}
	name, prefix := r.form.get("match"), ""
	switch {
	case name == "":
		return nil, domain.InvalidValue("match", "is required")
	case strings.Contains(name, "/"):
		prefix, _ = domain.CompleteURL(name) // A rule matches whatever the scheme.
		name = ""
	}
	_, err := s.Commands.AddRule(ctx, r.caller, name, prefix, r.form.get("reason"))
	return done("/rules", "The rule is in force."), renamed(err, "match", "domain", "urlPrefix")
}
