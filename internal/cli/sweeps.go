package cli

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"linkledger/wire"
)

type sweepsCommand struct {
	connection `embed:""`

	List  listSweepsCommand `cmd:"" default:"1" help:"List sweeps."`
	Show  showSweepCommand  `cmd:"" help:"Show how far a sweep has come."`
	Start startSweepCommand `cmd:"" help:"List the links that a sweep would block; with --yes, block them."`
	Undo  undoSweepCommand  `cmd:"" help:"Lift a sweep's blocks, and no others."`
}

var sweepTable = table[wire.Sweep]{
	plural:  "sweeps",
	heading: []string{"SWEEP", "STATUS", "LINKS", "STARTED", "TARGET", "REASON"},
	row: func(sweep wire.Sweep) []string {
		target := string(sweep.Domain)
		if sweep.Account != "" {
			target = "account " + string(sweep.Account)
		}
		return []string{
			string(sweep.ID), string(sweep.Status), strconv.Itoa(sweep.Links), timeText(sweep.CreatedAt), target,
			clip(sweep.Reason, 50),
		}
	},
}

type listSweepsCommand struct{}

func (*listSweepsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/sweeps", nil), noLimit, sweepTable.printList)
}

type showSweepCommand struct {
	ID string `arg:"" name:"sweep" help:"The sweep's ID."`
}

func (c *showSweepCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, get("/sweeps/"+url.PathEscape(c.ID), nil), sweepTable.printItem)
}

type startSweepCommand struct {
	blockFlags `embed:""`

	Domain  string `placeholder:"DOMAIN" help:"Every link to this domain and its subdomains."`
	Account string `placeholder:"ID" help:"Every link of this account."`
	Yes     bool   `help:"Block them. Without it, nothing is changed."`
}

func (c *startSweepCommand) Run(ctx context.Context, api client) error {
	start := post("/sweeps", wire.StartSweep{
		Domain: c.Domain, Account: c.Account, Reason: c.Reason, Ground: c.Ground, Note: c.Note, DryRun: !c.Yes,
	})
	if c.Yes {
		return run(ctx, api, start, sweepTable.printItem)
	}
	return run(ctx, api, start, printSweepPreview)
}

func printSweepPreview(term terminal, preview wire.SweepPreview) {
	if len(preview.Items) > 0 {
		linkTable.print(term.out, preview.Items...)
	}
	if preview.Count > len(preview.Items) {
		fmt.Fprintln(term.log, "These are the newest; `links --limit 0` with --domain or --owner lists all.")
	}
	fmt.Fprintf(term.log, "Links that would be blocked: %d. Nothing was changed; add --yes to block them.\n",
		preview.Count)
}

type undoSweepCommand struct {
	ID     string `arg:"" name:"sweep" help:"The sweep's ID."`
	Reason string `required:"" placeholder:"TEXT" help:"Why. The owners see it."`
}

func (c *undoSweepCommand) Run(ctx context.Context, api client) error {
	undo := post("/sweeps/"+url.PathEscape(c.ID)+"/undo", wire.Reason{Reason: c.Reason})
	return run(ctx, api, undo, sweepTable.printItem)
}
