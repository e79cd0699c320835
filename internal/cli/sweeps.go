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
		links := strconv.Itoa(sweep.Links)
		if sweep.StillBlocked > 0 {
			links += fmt.Sprintf(" (%d still blocked)", sweep.StillBlocked)
		}
		return []string{
			string(sweep.ID), string(sweep.Status), links, timeText(sweep.CreatedAt), target, clip(sweep.Reason, 50),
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
	return run(ctx, api, get("/sweeps/"+url.PathEscape(c.ID), nil), printSweep)
}

func printSweep(term terminal, sweep wire.Sweep) {
	sweepTable.printItem(term, sweep)
	if sweep.StillBlocked > 0 {
		fmt.Fprintln(term.log, "The reviewer who undid it owns the links that are still blocked. "+
			"Another reviewer or an admin can lift those blocks with `sweeps undo`.")
	}
}

type undoSweepCommand struct {
	ID     string `arg:"" name:"sweep" help:"The sweep's ID."`
	Reason string `required:"" placeholder:"TEXT" help:"Why. The owners see it."`
}

func (c *undoSweepCommand) Run(ctx context.Context, api client) error {
	undo := post("/sweeps/"+url.PathEscape(c.ID)+"/undo", wire.Reason{Reason: c.Reason})
	return run(ctx, api, undo, printSweep)
}
