package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

type linksCommand struct {
	client `embed:""`

	List    listLinksCommand   `cmd:"" default:"withargs" help:"List links, newest first."`
	Show    showLinkCommand    `cmd:"" help:"Show a link."`
	Edit    editLinkCommand    `cmd:"" help:"Change a link's destination, expiry, title or tags."`
	Disable changeLinkCommand  `cmd:"" help:"Switch a link off."`
	Enable  changeLinkCommand  `cmd:"" help:"Switch a link on again."`
	Delete  changeLinkCommand  `cmd:"" help:"Delete a link. It can be restored until it is purged."`
	Restore changeLinkCommand  `cmd:"" help:"Bring back a deleted link."`
	Purge   purgeLinkCommand   `cmd:"" help:"End a link for good."`
	Block   blockLinkCommand   `cmd:"" help:"Block a link, as a reviewer."`
	Unblock unblockLinkCommand `cmd:"" help:"Lift a block, as a reviewer."`
}

type link struct {
	Code, ShortURL, URL, Status, Owner, Title string
	Tags                                      []string
	Permanent, Disabled                       bool
	ImportedClicks                            int64
	CreatedAt, ExpiresAt, DeletedAt           time.Time
	Clicks                                    *int64
	Revision                                  int
	Blocks                                    []struct{ ID, Ground, Reason string }
}

func printLink(term terminal, l link) { printTable(term.out, l.rows()) }

func (l link) rows() [][]string {
	rows := [][]string{
		{"Link", cmp.Or(l.ShortURL, l.Code)},
		{"Destination", cmp.Or(l.URL, "(purged)")},
		{"Status", l.Status},
	}
	for _, block := range l.Blocks {
		rows = append(rows, []string{"Block", fmt.Sprintf("%s (%s): %s", block.ID, block.Ground, block.Reason)})
	}
	if l.Permanent {
		rows = append(rows, []string{"Permanent", "yes"})
	}
	if l.ImportedClicks > 0 {
		rows = append(rows, []string{"Imported clicks", strconv.FormatInt(l.ImportedClicks, 10)})
	}
	for _, row := range [][]string{
		{"Title", l.Title}, {"Tags", strings.Join(l.Tags, ", ")}, {"Owner", l.Owner},
		{"Created", timeText(l.CreatedAt)}, {"Expires", timeText(l.ExpiresAt)}, {"Revision", strconv.Itoa(l.Revision)},
	} {
		if row[1] != "" {
			rows = append(rows, row)
		}
	}
	return rows
}

type listLinksCommand struct {
	Status string `placeholder:"STATUS" help:"active, disabled, expired, deleted, blocked or purged."`
	Tag    string `placeholder:"TAG" help:"Only links with this tag."`
	Search string `short:"q" placeholder:"WORDS" help:"Words in the code, destination, title or tags."`
	Owner  string `placeholder:"ID" help:"Only this account's links."`
	Domain string `placeholder:"DOMAIN" help:"Only links to this domain and its subdomains."`
	Limit  uint16 `default:"50" placeholder:"N" help:"How many to list; 0 is all (default ${default})."`
}

func (c *listLinksCommand) Run(ctx context.Context, term terminal, links *linksCommand) error {
	query := url.Values{"status": {c.Status}, "tag": {c.Tag}, "q": {c.Search}, "owner": {c.Owner}, "domain": {c.Domain}}
	answer, err := links.fetchList(ctx, term, "/links", query, int(c.Limit))
	if err != nil {
		return err
	}
	return show(links.client, term, answer, printLinks)
}

func printLinks(term terminal, found list[link]) {
	if len(found.Items) == 0 {
		fmt.Fprintf(term.log, "No links found. `%s shorten URL` makes one.\n", term.program)
		return
	}
	rows := [][]string{{"CODE", "STATUS", "CLICKS", "CREATED", "DESTINATION", "TITLE", "TAGS"}}
	for _, l := range found.Items {
		clicks := "-"
		if l.Clicks != nil {
			clicks = strconv.FormatInt(*l.Clicks, 10)
		}
		rows = append(
			rows,
			[]string{
				l.Code,
				l.Status,
				clicks,
				timeText(l.CreatedAt),
				clip(l.URL, 60),
				clip(l.Title, 30),
				strings.Join(l.Tags, ", "),
			},
		)
	}
	printTable(term.out, rows)
	if err := found.ClickTotals.err(); err != nil {
		fmt.Fprintf(term.log, "Warning: %v.\n", err)
	}
	if found.NextCursor != nil {
		fmt.Fprintln(term.log, "There are more; --limit 0 lists all.")
	}
}

type showLinkCommand struct {
	linkArgument `embed:""`
}

func (c *showLinkCommand) Run(ctx context.Context, term terminal, links *linksCommand) error {
	path, err := c.path(ctx, term, links.client)
	if err != nil {
		return err
	}
	return run(ctx, links.client, term, call{method: http.MethodGet, path: path}, printLink)
}
