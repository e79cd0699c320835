package cli

import (
	"cmp"
	"context"
	"net/url"
	"strings"

	"linkledger/wire"
)

type rulesCommand struct {
	connection `embed:""`

	List   listRulesCommand  `cmd:"" default:"1" help:"List the rules."`
	Add    addRuleCommand    `cmd:"" help:"Refuse new links that match, and block those that exist."`
	Remove removeRuleCommand `cmd:"" help:"Remove a rule. The blocks that it caused stay."`
}

var ruleTable = table[wire.Rule]{
	plural:  "rules",
	heading: []string{"RULE", "ADDED", "MATCHES", "REASON"},
	row: func(rule wire.Rule) []string {
		pattern := cmp.Or(string(rule.Domain), string(rule.URLPrefix))
		return []string{string(rule.ID), timeText(rule.CreatedAt), pattern, clip(rule.Reason, 60)}
	},
}

type listRulesCommand struct{}

func (*listRulesCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/rules", nil), noLimit, ruleTable.printList)
}

type addRuleCommand struct {
	Pattern string `arg:"" help:"A domain, which includes its subdomains, or the start of a URL."`
	Reason  string `required:"" placeholder:"TEXT" help:"Why, shown to owners and visitors."`
}

func (c *addRuleCommand) Run(ctx context.Context, api client) error {
	add := wire.AddRule{Domain: c.Pattern, Reason: c.Reason}
	if strings.Contains(c.Pattern, "/") {
		add = wire.AddRule{URLPrefix: c.Pattern, Reason: c.Reason}
	}
	return run(ctx, api, post("/rules", add), ruleTable.printItem)
}

type removeRuleCommand struct {
	removal `embed:""`
}

func (c *removeRuleCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, remove("/rules/"+url.PathEscape(c.ID), c.Reason), ruleTable.printItem)
}
