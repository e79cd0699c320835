package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
)

type webhooksCommand struct {
	client `embed:""`

	List   listWebhooksCommand   `cmd:"" default:"1" help:"List webhooks, and how far behind each is."`
	Add    addWebhookCommand     `cmd:"" help:"Add a webhook, and print its secret."`
	Remove removeWebhookCommand  `cmd:"" help:"Remove a webhook."`
	Resume resumeWebhooksCommand `cmd:"" help:"Let deliveries go on after a restore."`
}

type webhook struct {
	ID, URL, Secret, LastError string
	Topics                     []string
	Behind                     *int
}

var webhookHeading = []string{"WEBHOOK", "URL", "TOPICS", "BEHIND", "LAST ERROR"}

func (w webhook) rows() [][]string {
	behind := "-"
	if w.Behind != nil {
		behind = strconv.Itoa(*w.Behind)
	}
	return [][]string{{w.ID, w.URL, strings.Join(w.Topics, ", "), behind, w.LastError}}
}

type listWebhooksCommand struct{}

func (*listWebhooksCommand) Run(ctx context.Context, term terminal, webhooks *webhooksCommand) error {
	return runList(ctx, webhooks.client, term, "/webhooks", url.Values{}, webhookHeading, webhook.rows)
}

type addWebhookCommand struct {
	URL    string   `arg:"" help:"Where events are posted."`
	Topics []string `name:"topic" placeholder:"TOPIC" help:"link, report or appeal; repeat it, or use commas (default: all)."`
	Reason string   `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *addWebhookCommand) Run(ctx context.Context, term terminal, webhooks *webhooksCommand) error {
	add := call{
		method: http.MethodPost,
		path:   "/webhooks",
		body:   fields{"url": c.URL, "topics": c.Topics, "reason": c.Reason},
	}
	return run(ctx, webhooks.client, term, add, func(term terminal, added webhook) {
		printTable(term.out, [][]string{{"Webhook", added.ID}, {"Secret", added.Secret}})
		fmt.Fprintln(term.log, "The secret is shown only this once.")
	})
}

type removeWebhookCommand struct {
	removal `embed:""`
}

func (c *removeWebhookCommand) Run(ctx context.Context, term terminal, webhooks *webhooksCommand) error {
	return run(ctx, webhooks.client, term, c.call("/webhooks/", ""), printRow(webhookHeading, webhook.rows))
}

type resumeWebhooksCommand struct {
	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *resumeWebhooksCommand) Run(ctx context.Context, term terminal, webhooks *webhooksCommand) error {
	resume := call{method: http.MethodPost, path: "/webhooks/resume", body: fields{"reason": c.Reason}}
	return run(ctx, webhooks.client, term, resume, func(term terminal, _ struct{}) {
		fmt.Fprintln(term.out, "Webhooks are being delivered, beginning with what waited.")
	})
}
