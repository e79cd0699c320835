package cli

import (
	"context"
	"fmt"
	"net/url"

	"linkledger/wire"
)

type webhooksCommand struct {
	connection `embed:""`

	List   listWebhooksCommand   `cmd:"" default:"1" help:"List webhooks, and how far behind each is."`
	Add    addWebhookCommand     `cmd:"" help:"Add a webhook, and print its secret."`
	Remove removeWebhookCommand  `cmd:"" help:"Remove a webhook."`
	Resume resumeWebhooksCommand `cmd:"" help:"Let deliveries go on after a restore."`
}

var webhookTable = table[wire.Webhook]{
	plural:  "webhooks",
	heading: []string{"WEBHOOK", "URL", "TOPICS", "BEHIND", "LAST ERROR"},
	row: func(hook wire.Webhook) []string {
		return []string{
			string(hook.ID), string(hook.URL), join(hook.Topics, ", "), countText(hook.Behind), hook.LastError,
		}
	},
}

type listWebhooksCommand struct{}

func (*listWebhooksCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/webhooks", nil), noLimit, webhookTable.printList)
}

type addWebhookCommand struct {
	URL    string   `arg:"" help:"Where events are posted."`
	Topics []string `name:"topic" placeholder:"TOPIC" help:"link, report or appeal; repeat it, or use commas (default: all)."`
	Reason string   `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *addWebhookCommand) Run(ctx context.Context, api client) error {
	add := post("/webhooks", wire.AddWebhook{URL: c.URL, Topics: c.Topics, Reason: c.Reason})
	return run(ctx, api, add, func(term terminal, added wire.Webhook) {
		printTable(term.out, [][]string{{"Webhook", string(added.ID)}, {"Secret", string(added.Secret)}})
		fmt.Fprintln(term.log, "The secret is shown only this once.")
	})
}

type removeWebhookCommand struct {
	removal `embed:""`
}

func (c *removeWebhookCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, remove("/webhooks/"+url.PathEscape(c.ID), c.Reason), webhookTable.printItem)
}

type resumeWebhooksCommand struct {
	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *resumeWebhooksCommand) Run(ctx context.Context, api client) error {
	resume := post("/webhooks/resume", wire.Reason{Reason: c.Reason})
	return run(ctx, api, resume, func(term terminal, _ wire.Deliveries) {
		fmt.Fprintln(term.out, "Webhooks and mail are being delivered, beginning with what waited.")
	})
}
