package cli

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

type rulesCommand struct {
	client `embed:""`

	List   listRulesCommand  `cmd:"" default:"1" help:"List the rules."`
	Add    addRuleCommand    `cmd:"" help:"Refuse new links that match, and block those that exist."`
	Remove removeRuleCommand `cmd:"" help:"Remove a rule. The blocks that it caused stay."`
}

type rule struct {
	ID, Domain, URLPrefix, Reason string
	CreatedAt                     time.Time
}

var ruleHeading = []string{"RULE", "ADDED", "MATCHES", "REASON"}

func (r rule) rows() [][]string {
	return [][]string{{r.ID, timeText(r.CreatedAt), r.Domain + r.URLPrefix, clip(r.Reason, 60)}}
}

type listRulesCommand struct{}

func (*listRulesCommand) Run(ctx context.Context, term terminal, rules *rulesCommand) error {
	return runList(ctx, rules.client, term, "/rules", url.Values{}, ruleHeading, rule.rows)
}

type addRuleCommand struct {
	Pattern string `arg:"" help:"A domain, which includes its subdomains, or the start of a URL."`
	Reason  string `required:"" placeholder:"TEXT" help:"Why, shown to owners and visitors."`
}

func (c *addRuleCommand) Run(ctx context.Context, term terminal, rules *rulesCommand) error {
	kind := "domain"
	if strings.Contains(c.Pattern, "/") {
		kind = "urlPrefix"
	}
	return run(
		ctx,
		rules.client,
		term,
		call{method: http.MethodPost, path: "/rules", body: fields{kind: c.Pattern, "reason": c.Reason}},
		printRow(ruleHeading, rule.rows),
	)
}

type removeRuleCommand struct {
	removal `embed:""`
}

func (c *removeRuleCommand) Run(ctx context.Context, term terminal, rules *rulesCommand) error {
	return run(ctx, rules.client, term, c.call("/rules/", ""), printRow(ruleHeading, rule.rows))
}
