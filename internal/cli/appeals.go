package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"linkledger/domain"
	"linkledger/wire"
)

type appealsCommand struct {
	connection `embed:""`

	List   listAppealsCommand  `cmd:"" default:"withargs" help:"List appeals, oldest first."`
	Show   showAppealCommand   `cmd:"" help:"Show an appeal, with its link's history and reports."`
	File   fileAppealCommand   `cmd:"" help:"Appeal against the blocks on a link of yours."`
	Uphold decideAppealCommand `cmd:"" help:"Uphold an appeal, which lifts the blocks appealed against."`
	Reject decideAppealCommand `cmd:"" help:"Reject an appeal. Needs --reason."`
}

var appealTable = table[wire.Appeal]{
	plural:  "appeals",
	heading: []string{"APPEAL", "LINK", "STATUS", "FILED", "OWNER", "LINK IS", "AGAINST", "DESTINATION", "STATEMENT"},
	row: func(appeal wire.Appeal) []string {
		link := appeal.Link
		return []string{
			string(appeal.ID), link.ShortURL, string(appeal.Status), timeText(appeal.CreatedAt), string(link.Owner),
			string(link.Status), appealedBlocks(appeal), destinationsCell(link, 50),
			cmp.Or(clip(appeal.Statement, 50), erased),
		}
	},
}

// appealedBlocks names the standing blocks that upholding the appeal would lift, each with its ground.
func appealedBlocks(appeal wire.Appeal) string {
	var blocks []string
	for _, block := range appeal.Link.Blocks {
		if slices.Contains(appeal.BlockIDs, block.ID) {
			blocks = append(blocks, fmt.Sprintf("%s (%s)", block.ID, block.Ground))
		}
	}
	return strings.Join(blocks, ", ")
}

type listAppealsCommand struct {
	Status string `default:"open" placeholder:"STATUS" help:"open, upheld, rejected or closed; --status= lists all (default ${default})."`
	Owner  string `placeholder:"OWNER" help:"Only those of this account or team."`
	Domain string `placeholder:"DOMAIN" help:"Only those on links to this domain."`
	Sweep  string `placeholder:"ID" help:"Only those against this sweep."`
}

func (c *listAppealsCommand) Run(ctx context.Context, api client) error {
	query := url.Values{"status": {c.Status}, "owner": {c.Owner}, "domain": {c.Domain}, "sweep": {c.Sweep}}
	return runList(ctx, api, get("/appeals", query), noLimit, appealTable.printList)
}

type showAppealCommand struct {
	ID string `arg:"" name:"appeal" help:"The appeal's ID."`
}

func (c *showAppealCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, get("/appeals/"+url.PathEscape(c.ID), nil), printAppeal)
}

func printAppeal(term terminal, appeal wire.Appeal) {
	printTable(term.out, [][]string{
		{"Appeal", string(appeal.ID)},
		{"Status", string(appeal.Status) + " " + string(appeal.Reason)},
		{"Filed", timeText(appeal.CreatedAt)},
		{"Against", appealedBlocks(appeal)},
		{"Statement", cmp.Or(string(appeal.Statement), erased)},
		{},
	})
	printLink(term, appeal.Link)
	fmt.Fprintln(term.out)
	historyTable.print(term.out, appeal.History...)
	if missing := int(appeal.Link.Revision) + 1 - len(appeal.History); missing > 0 {
		fmt.Fprintf(term.log, "These are the blocks and the latest events; `history %s` has the other %d too.\n",
			appeal.Link.Code, missing)
	}
	if len(appeal.Reports) > 0 {
		fmt.Fprintln(term.out)
		reportTable.print(term.out, appeal.Reports...)
	}
}

type fileAppealCommand struct {
	linkArgument `embed:""`

	Statement string          `required:"" placeholder:"TEXT" help:"Why the block is wrong."`
	BlockID   *domain.BlockID `name:"block-id" placeholder:"ID" help:"Appeal against only this block (default: all)."`
}

func (c *fileAppealCommand) Run(ctx context.Context, api client) error {
	appeal := wire.FileAppeal{Statement: c.Statement, BlockID: c.BlockID}
	return runOnLink(ctx, api, c.Code, post("/appeals", appeal), appealTable.printItem)
}

// A decideAppealCommand's name says what the decision is.
type decideAppealCommand struct {
	ID     string `arg:"" name:"appeal" help:"The appeal's ID."`
	Reason string `placeholder:"TEXT" help:"Why. The owner sees it."`
	All    bool   `help:"Uphold it even though one of its several blocks rests on the law."`
}

func (c *decideAppealCommand) Run(ctx context.Context, api client, parsed *kong.Context) error {
	outcomes := map[string]domain.AppealStatus{"uphold": domain.AppealUpheld, "reject": domain.AppealRejected}
	decision := wire.DecideAppeal{Outcome: string(outcomes[parsed.Selected().Name]), Reason: c.Reason, All: c.All}
	return run(ctx, api, post("/appeals/"+url.PathEscape(c.ID)+"/decision", decision), appealTable.printItem)
}
