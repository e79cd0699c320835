package cli

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"linkledger/domain"
	"linkledger/wire"
)

var deliveryTable = table[wire.Delivery]{
	plural:  "deliveries",
	heading: []string{"TIME", "EVENT", "TYPE", "CODE", "RESULT", "ANSWER"},
	row: func(d wire.Delivery) []string {
		result := cmp.Or(d.Error, "delivered ("+strconv.Itoa(d.Status)+")")
		return []string{timeText(d.At), string(d.EventID), d.Type, string(d.Code), result, clip(d.Answer, 80)}
	},
}

var undeliveredTable = table[wire.Undelivered]{
	plural:  "events",
	heading: []string{"EVENT", "TYPE", "CODE", "STATE", "ATTEMPTS", "LAST ERROR"},
	row: func(u wire.Undelivered) []string {
		attempts := strconv.Itoa(u.Attempts)
		return []string{string(u.EventID), u.Last.Type, string(u.Last.Code), string(u.State), attempts, u.Last.Error}
	},
}

type listDeliveriesCommand struct {
	webhookArgument `embed:""`
}

func (c *listDeliveriesCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get(c.path()+"/deliveries", nil), noLimit, deliveryTable.printList)
}

type testWebhookCommand struct {
	webhookArgument `embed:""`

	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *testWebhookCommand) Run(ctx context.Context, api client) error {
	answer, err := api.sendOnce(ctx, post(c.path()+"/test", wire.Reason{Reason: c.Reason}))
	if err != nil {
		return err
	}
	if err := show(api.term, api.JSON, answer, deliveryTable.printItem); err != nil {
		return err
	}
	delivery, err := decode[wire.Delivery](answer)
	if err != nil || delivery.Delivered {
		return err
	}
	return errors.New("the test was not delivered: " + delivery.Error)
}

type skipEventCommand struct {
	webhookArgument `embed:""`

	Event  domain.WebhookEventID `arg:"" help:"The event's ID, which webhooks show gives."`
	Reason string                `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *skipEventCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, post(c.path()+"/skip", wire.SkipEvent{EventID: c.Event, Reason: c.Reason}), printWebhook)
}

type replayEventsCommand struct {
	webhookArgument `embed:""`

	Event  domain.WebhookEventID `arg:"" optional:"" help:"The ID of an undelivered event, or of a recent delivery's."`
	Reason string                `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *replayEventsCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, post(c.path()+"/replay", wire.ReplayEvents{EventID: c.Event, Reason: c.Reason}), printWebhook)
}
