package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"linkledger/clicks"
	"linkledger/internal/app"
	"linkledger/wire"
)

type poisonCommand struct {
	app.Settings `embed:""`

	JSON bool `name:"json" help:"Print JSON, with whole payloads in Base64."`

	List    listPoisonCommand    `cmd:"" default:"1" help:"List the messages that were set aside."`
	Replay  replayPoisonCommand  `cmd:"" help:"Put messages back on the stream, as after an upgrade."`
	Discard discardPoisonCommand `cmd:"" help:"Delete messages for good."`
}

type poisonedMessage struct {
	ID      string `json:"id"`
	Reason  string `json:"reason"`
	Payload []byte `json:"payload"`
}

var poisonTable = table[poisonedMessage]{
	heading: []string{"ID", "REASON", "PAYLOAD"},
	row: func(m poisonedMessage) []string {
		return []string{m.ID, m.Reason, clip(strconv.QuoteToASCII(string(m.Payload)), 60)}
	},
}

// apply does something to the messages with the IDs given, or to all, and prints them.
func (c *poisonCommand) apply(
	ctx context.Context,
	term terminal,
	ids []string,
	done string,
	action func(clicks.Stream, context.Context, clicks.Poisoned) error,
) error {
	return app.WithClickStream(ctx, c.Settings, c.Logger(term.log), func(stream clicks.Stream) error {
		messages, err := stream.Poisoned(ctx)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if !slices.ContainsFunc(messages, func(m clicks.Poisoned) bool { return m.ID == id }) {
				return fmt.Errorf("the poison queue has no message %q", id)
			}
		}
		var shown []poisonedMessage
		for _, m := range messages {
			if len(ids) > 0 && !slices.Contains(ids, m.ID) {
				continue
			}
			if action != nil {
				if err := action(stream, ctx, m); err != nil {
					return err
				}
			}
			shown = append(shown, poisonedMessage{ID: m.ID, Reason: m.Reason, Payload: []byte(m.Payload)})
		}
		if c.JSON {
			return printJSON(term.out, wire.NewList(shown, ""))
		}
		if len(shown) > 0 {
			poisonTable.print(term.out, shown...)
		}
		fmt.Fprintf(term.log, "Messages %s: %d\n", done, len(shown))
		return nil
	})
}

type listPoisonCommand struct{}

func (*listPoisonCommand) Run(ctx context.Context, term terminal, poison *poisonCommand) error {
	return poison.apply(ctx, term, nil, "in the poison queue", nil)
}

type replayPoisonCommand struct {
	IDs []string `arg:"" optional:"" name:"id" help:"The messages to replay (default: all)."`
}

func (c *replayPoisonCommand) Run(ctx context.Context, term terminal, poison *poisonCommand) error {
	return poison.apply(ctx, term, c.IDs, "replayed", clicks.Stream.Replay)
}

type discardPoisonCommand struct {
	IDs []string `arg:"" name:"id" help:"The messages to delete."`
}

func (c *discardPoisonCommand) Run(ctx context.Context, term terminal, poison *poisonCommand) error {
	return poison.apply(ctx, term, c.IDs, "discarded", clicks.Stream.Discard)
}
