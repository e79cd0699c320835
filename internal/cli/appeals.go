package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
)

type appealsCommand struct {
	client `embed:""`

	List   listAppealsCommand  `cmd:"" default:"withargs" help:"List appeals, oldest first."`
	Show   showAppealCommand   `cmd:"" help:"Show an appeal, with its link's history and reports."`
	File   fileAppealCommand   `cmd:"" help:"Appeal against the blocks on a link of yours."`
	Uphold decideAppealCommand `cmd:"" help:"Uphold an appeal, which lifts the blocks appealed against."`
	Reject decideAppealCommand `cmd:"" help:"Reject an appeal. Needs --reason."`
}

type appeal struct {
	ID, Status, Statement, Reason string
	BlockIDs                      []string
	CreatedAt                     time.Time
	Link                          link
	History                       []historyEntry
	Reports                       []report
}

var appealHeading = []string{"APPEAL", "STATUS", "FILED", "OWNER", "LINK IS", "AGAINST", "DESTINATION", "STATEMENT"}

func (a appeal) rows() [][]string {
	return [][]string{{
		a.ID, a.Status, timeText(a.CreatedAt), a.Link.Owner, a.Link.Status, a.against(), clip(a.Link.URL, 50),
		clip(a.Statement, 50),
	}}
}

// against names the standing blocks that upholding the appeal would lift, each with its ground.
func (a appeal) against() string {
	var blocks []string
	for _, block := range a.Link.Blocks {
		if slices.Contains(a.BlockIDs, block.ID) {
			blocks = append(blocks, block.ID+" ("+block.Ground+")")
		}
	}
	return strings.Join(blocks, ", ")
}

type listAppealsCommand struct {
	Status string `default:"open" placeholder:"STATUS" help:"open, upheld, rejected or closed; --status= lists all (default ${default})."`
	Owner  string `placeholder:"ID" help:"Only this account's."`
	Domain string `placeholder:"DOMAIN" help:"Only those on links to this domain."`
	Sweep  string `placeholder:"ID" help:"Only those against this sweep."`
}

func (c *listAppealsCommand) Run(ctx context.Context, term terminal, appeals *appealsCommand) error {
	query := url.Values{"status": {c.Status}, "owner": {c.Owner}, "domain": {c.Domain}, "sweep": {c.Sweep}}
	return runList(ctx, appeals.client, term, "/appeals", query, appealHeading, appeal.rows)
}

type showAppealCommand struct {
	ID string `arg:"" name:"appeal" help:"The appeal's ID."`
}

func (c *showAppealCommand) Run(ctx context.Context, term terminal, appeals *appealsCommand) error {
	return run(
		ctx,
		appeals.client,
		term,
		call{method: http.MethodGet, path: "/appeals/" + url.PathEscape(c.ID)},
		func(term terminal, a appeal) {
			printTable(term.out, [][]string{
				{"Appeal", a.ID}, {"Status", a.Status + " " + a.Reason}, {"Filed", timeText(a.CreatedAt)},
				{"Against", a.against()}, {"Statement", a.Statement}, {},
			})
			printLink(term, a.Link)
			fmt.Fprintln(term.out)
			printHistory(term, a.History)
			rows := [][]string{{}, reportHeading}
			for _, r := range a.Reports {
				rows = append(rows, r.rows()...)
			}
			if len(a.Reports) > 0 {
				printTable(term.out, rows)
			}
		},
	)
}

type fileAppealCommand struct {
	linkArgument `embed:""`

	Statement string  `required:"" placeholder:"TEXT" help:"Why the block is wrong."`
	BlockID   *string `name:"block-id" placeholder:"ID" help:"Appeal against only this block (default: all)."`
}

func (c *fileAppealCommand) Run(ctx context.Context, term terminal, appeals *appealsCommand) error {
	path, err := c.path(ctx, term, appeals.client)
	if err != nil {
		return err
	}
	file := call{
		method: http.MethodPost,
		path:   path + "/appeals",
		body:   fields{"statement": c.Statement, "blockId": c.BlockID},
	}
	return run(ctx, appeals.client, term, file, printRow(appealHeading, appeal.rows))
}

// A decideAppealCommand's name says what the decision is.
type decideAppealCommand struct {
	ID     string `arg:"" name:"appeal" help:"The appeal's ID."`
	Reason string `placeholder:"TEXT" help:"Why. The owner sees it."`
	All    bool   `help:"Uphold it even though one of its several blocks rests on the law."`
}

func (c *decideAppealCommand) Run(
	ctx context.Context, term terminal, appeals *appealsCommand, parsed *kong.Context,
) error {
	body := fields{
		"outcome": map[string]string{"uphold": "upheld", "reject": "rejected"}[parsed.Selected().Name],
		"reason":  c.Reason,
	}
	setIfGiven(body, "all", c.All)
	decide := call{method: http.MethodPost, path: "/appeals/" + url.PathEscape(c.ID) + "/decision", body: body}
	return run(ctx, appeals.client, term, decide, printRow(appealHeading, appeal.rows))
}
