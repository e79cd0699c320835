package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"linkledger/wire"
)

type webhooksCommand struct {
	connection `embed:""`

	List       listWebhooksCommand   `cmd:"" default:"withargs" help:"List webhooks, and how far behind each is."`
	Add        addWebhookCommand     `cmd:"" help:"Add a webhook, and print its secret."`
	Show       showWebhookCommand    `cmd:"" help:"Show a webhook, and the events that it has not taken."`
	Deliveries listDeliveriesCommand `cmd:"" help:"List a webhook's latest attempts, with their answers."`
	Test       testWebhookCommand    `cmd:"" help:"Post a test event, and exit with 1 unless it is taken."`
	Skip       skipEventCommand      `cmd:"" help:"Stop trying one event, so that the others go on."`
	Replay     replayEventsCommand   `cmd:"" help:"Send one event again now, or all that are failing or set aside."`
	Rotate     rotateSecretCommand   `cmd:"" help:"Print a new secret. The old one signs too for 24 hours."`
	Remove     removeWebhookCommand  `cmd:"" help:"Remove a webhook."`
	Resume     resumeWebhooksCommand `cmd:"" help:"Let deliveries go on after a restore."`
}

var webhookTable = table[wire.Webhook]{
	plural:  "webhooks",
	heading: []string{"WEBHOOK", "URL", "TOPICS", "BEHIND", "LAST ERROR"},
	row: func(hook wire.Webhook) []string {
		return []string{
			string(hook.ID), string(hook.URL), join(hook.Topics, ", "), countText(hook.Behind), webhookTrouble(hook),
		}
	},
}

// webhookTrouble says all that is wrong with a webhook's deliveries.
func webhookTrouble(hook wire.Webhook) string {
	var parts []string
	if hook.LastError != "" {
		parts = append(parts, hook.LastError)
	}
	if hook.SetAside > 0 {
		parts = append(parts, fmt.Sprint(hook.SetAside, " set aside"))
	}
	if hook.Dropped > 0 {
		parts = append(parts, fmt.Sprint(hook.Dropped, " dropped"))
	}
	return join(parts, "; ")
}

func printWebhook(term terminal, hook wire.Webhook) {
	rows := [][]string{
		{"Webhook", string(hook.ID)},
		{"URL", string(hook.URL)},
		{"Owner", cmp.Or(string(hook.Owner), "the whole service")},
		{"Topics", join(hook.Topics, ", ")},
		{"Behind", countText(hook.Behind)},
	}
	if hook.Sponsor != "" {
		rows = append(rows, []string{"Sponsor", string(hook.Sponsor)})
	}
	if !hook.ExpiresAt.IsZero() {
		rows = append(rows, []string{"Expires", timeText(hook.ExpiresAt)})
	}
	if trouble := webhookTrouble(hook); trouble != "" {
		rows = append(rows, []string{"Trouble", trouble})
	}
	printTable(term.out, rows)
	if len(hook.Undelivered) > 0 {
		fmt.Fprintln(term.out)
		undeliveredTable.print(term.out, hook.Undelivered...)
	}
}

func printWebhookSecret(term terminal, hook wire.Webhook) {
	printTable(term.out, [][]string{{"Webhook", string(hook.ID)}, {"Secret", string(hook.Secret)}})
	fmt.Fprintln(term.log, "The secret is shown only this once.")
	if !hook.OldSecretUntil.IsZero() {
		fmt.Fprintf(term.log, "The old one signs too until %s.\n", timeText(hook.OldSecretUntil))
	}
	if !hook.ExpiresAt.IsZero() {
		fmt.Fprintf(term.log, "Deliveries stop when its sponsor's key expires, at %s, until its secret is rotated.\n",
			timeText(hook.ExpiresAt))
	}
}

type webhookArgument struct {
	ID string `arg:"" help:"The webhook's ID."`
}

func (a webhookArgument) path() string { return "/webhooks/" + url.PathEscape(a.ID) }

type listWebhooksCommand struct {
	Owner string `placeholder:"TEAM" help:"Only those of a team of yours or, for an admin, of any owner."`
}

func (c *listWebhooksCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/webhooks", url.Values{"owner": {c.Owner}}), noLimit, webhookTable.printList)
}

type addWebhookCommand struct {
	URL    string   `arg:"" help:"Where events are posted."`
	Owner  string   `placeholder:"TEAM" help:"A team that you manage, or me (default: your links or, for an admin, all)."`
	Topics []string `name:"topic" placeholder:"TOPIC" help:"link, appeal or, for all links, report; repeat it, or use commas (default: all)."`
	Reason string   `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *addWebhookCommand) Run(ctx context.Context, api client) error {
	owner, err := api.ownerID(ctx, anyOwner, c.Owner)
	if err != nil {
		return err
	}
	add := post("/webhooks", wire.AddWebhook{URL: c.URL, Topics: c.Topics, Reason: c.Reason}.For(owner))
	return run(ctx, api, add, printWebhookSecret)
}

type showWebhookCommand struct {
	webhookArgument `embed:""`
}

func (c *showWebhookCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, get(c.path(), nil), printWebhook)
}

type rotateSecretCommand struct {
	webhookArgument `embed:""`

	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *rotateSecretCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, post(c.path()+"/rotate", wire.Reason{Reason: c.Reason}), printWebhookSecret)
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
