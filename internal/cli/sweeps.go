package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

type sweepsCommand struct {
	client `embed:""`

	List  listSweepsCommand `cmd:"" default:"1" help:"List sweeps."`
	Show  showSweepCommand  `cmd:"" help:"Show how far a sweep has come."`
	Start startSweepCommand `cmd:"" help:"List the links that a sweep would block; with --yes, block them."`
	Undo  undoSweepCommand  `cmd:"" help:"Lift a sweep's blocks, and no others."`
}

type sweep struct {
	ID, Domain, Account, Status, Reason string
	Links                               int
	CreatedAt                           time.Time
}

var sweepHeading = []string{"SWEEP", "STATUS", "LINKS", "STARTED", "TARGET", "REASON"}

func (s sweep) rows() [][]string {
	target := s.Domain
	if s.Account != "" {
		target = "account " + s.Account
	}
	return [][]string{{s.ID, s.Status, strconv.Itoa(s.Links), timeText(s.CreatedAt), target, clip(s.Reason, 50)}}
}

type listSweepsCommand struct{}

func (*listSweepsCommand) Run(ctx context.Context, term terminal, sweeps *sweepsCommand) error {
	return runList(ctx, sweeps.client, term, "/sweeps", url.Values{}, sweepHeading, sweep.rows)
}

type showSweepCommand struct {
	ID string `arg:"" name:"sweep" help:"The sweep's ID."`
}

func (c *showSweepCommand) Run(ctx context.Context, term terminal, sweeps *sweepsCommand) error {
	return run(
		ctx,
		sweeps.client,
		term,
		call{method: http.MethodGet, path: "/sweeps/" + url.PathEscape(c.ID)},
		printRow(sweepHeading, sweep.rows),
	)
}

type startSweepCommand struct {
	blockFlags `embed:""`

	Domain  string `placeholder:"DOMAIN" help:"Every link to this domain and its subdomains."`
	Account string `placeholder:"ID" help:"Every link of this account."`
	Yes     bool   `help:"Block them. Without it, nothing is changed."`
}

func (c *startSweepCommand) Run(ctx context.Context, term terminal, sweeps *sweepsCommand) error {
	start := call{method: http.MethodPost, path: "/sweeps", body: c.fields()}
	start.body["domain"], start.body["account"], start.body["dryRun"] = c.Domain, c.Account, !c.Yes
	if c.Yes {
		return run(ctx, sweeps.client, term, start, printRow(sweepHeading, sweep.rows))
	}
	type dryRun struct {
		Items []link
		Count int
	}
	return run(ctx, sweeps.client, term, start, func(term terminal, found dryRun) {
		if len(found.Items) > 0 {
			printLinks(term, list[link]{Items: found.Items})
		}
		if found.Count > len(found.Items) {
			fmt.Fprintln(term.log, "These are the newest; `links --limit 0` with --domain or --owner lists all.")
		}
		fmt.Fprintf(
			term.log, "Links that would be blocked: %d. Nothing was changed; add --yes to block them.\n", found.Count,
		)
	})
}

type undoSweepCommand struct {
	ID     string `arg:"" name:"sweep" help:"The sweep's ID."`
	Reason string `required:"" placeholder:"TEXT" help:"Why. The owners see it."`
}

func (c *undoSweepCommand) Run(ctx context.Context, term terminal, sweeps *sweepsCommand) error {
	undo := call{
		method: http.MethodPost,
		path:   "/sweeps/" + url.PathEscape(c.ID) + "/undo",
		body:   fields{"reason": c.Reason},
	}
	return run(ctx, sweeps.client, term, undo, printRow(sweepHeading, sweep.rows))
}
