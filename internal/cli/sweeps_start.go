package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

const anyNumberHint = "add --any-number to block the links however many there are by then"

type startSweepCommand struct {
	blockFlags `embed:""`

	Domain    string    `placeholder:"DOMAIN" help:"Every link to this domain and its subdomains."`
	Account   string    `placeholder:"OWNER" help:"Every link that this account or team has, once had or made; or anonymous, with --from."`
	From      time.Time `placeholder:"TIME" help:"With --account anonymous: the links made from this RFC 3339 time."`
	To        time.Time `placeholder:"TIME" help:"With --account anonymous: and before this time (default: no end)."`
	Yes       bool      `help:"Block them. Without it, nothing is changed."`
	MaxLinks  *int      `placeholder:"N" xor:"size" help:"Block nothing if more links match (default: as many as you were last shown, if that was in the past day)."`
	AnyNumber bool      `xor:"size" help:"Block them even if there are more than you were shown."`
}

func (c *startSweepCommand) Run(ctx context.Context, api client) error {
	var err error
	if c.Account, err = api.ownerID(ctx, anyOwner, c.Account); err != nil {
		return err
	}
	shown := sweepNoteFor(api.Server, c.request())
	if !c.Yes {
		return c.preview(ctx, api, shown)
	}
	start := c.request()
	if start.MaxLinks == nil && !c.AnyNumber {
		start.MaxLinks = shown.count()
	}
	err = run(ctx, api, post("/sweeps", start), sweepTable.printItem)
	switch {
	case isProblem(err, domain.ErrSweepGrown.Cause):
		return c.askAgain(ctx, api, shown, err)
	case isProblem(err, "dashboard-behind"):
		return fmt.Errorf("%w\nOr %s", err, anyNumberHint)
	case err == nil && api.IdempotencyKey == "":
		// A command with a key of its own may be run again, and must then send the same request.
		shown.forget()
	}
	return err
}

func (c *startSweepCommand) request() wire.StartSweep {
	return wire.StartSweep{
		Domain: c.Domain, Account: c.Account, Reason: c.Reason, Ground: c.Ground, Note: c.Note,
		DryRun: !c.Yes, MaxLinks: c.MaxLinks, From: c.From, To: c.To,
	}
}

// preview shows what the sweep would block, and notes the count for the run that confirms it.
func (c *startSweepCommand) preview(ctx context.Context, api client, shown sweepNote) error {
	dryRun := c.request()
	dryRun.DryRun = true
	answer, err := api.sendOnce(ctx, post("/sweeps", dryRun))
	if err != nil {
		return err
	}
	preview, err := decode[wire.SweepPreview](answer)
	if err != nil {
		return err
	}
	confirm := "--yes"
	if shown.save(preview.Count) != nil || c.MaxLinks != nil {
		confirm = fmt.Sprintf("--yes --max-links %d", preview.Count)
	}
	if api.JSON {
		return printJSON(api.term.out, answer)
	}
	if len(preview.Items) > 0 {
		linkTable.print(api.term.out, preview.Items...)
	}
	if preview.Count > len(preview.Items) {
		fmt.Fprintln(api.term.log,
			"These are the newest; `links --limit 0` with --domain or --ever-owned-by lists all.")
	}
	fmt.Fprintf(api.term.log, "Links that would be blocked: %d. Nothing was changed; run this with %s to block them.\n",
		preview.Count, confirm)
	return nil
}

// askAgain shows the links of a sweep that has grown. With --json, the refusal is the only output.
func (c *startSweepCommand) askAgain(ctx context.Context, api client, shown sweepNote, refusal error) error {
	refusal = fmt.Errorf("%w\nIf it keeps growing, %s", refusal, anyNumberHint)
	if api.JSON {
		return refusal
	}
	return errors.Join(refusal, c.preview(ctx, api, shown))
}

func isProblem(err error, cause domain.Cause) bool {
	refusal, refused := errors.AsType[*wire.Problem](err)
	return refused && refusal.Type == wire.ProblemTypePrefix+string(cause)
}
