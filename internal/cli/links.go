package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"

	"linkledger/wire"
)

type linksCommand struct {
	connection `embed:""`

	List     listLinksCommand    `cmd:"" default:"withargs" help:"List links."`
	Show     showLinkCommand     `cmd:"" help:"Show a link, and what a given visitor gets."`
	Edit     editLinkCommand     `cmd:"" help:"Change a link's destinations, limits, password, title or tags."`
	BulkEdit bulkEditCommand     `cmd:"" help:"Change the tags or the expiry of many links, or switch them off or on."`
	QR       qrCommand           `cmd:"" name:"qr" help:"Write a link's QR code."`
	Disable  changeLinkCommand   `cmd:"" help:"Switch a link off."`
	Enable   changeLinkCommand   `cmd:"" help:"Switch a link on again."`
	Delete   changeLinkCommand   `cmd:"" help:"Delete a link. It can be restored until it is purged."`
	Restore  changeLinkCommand   `cmd:"" help:"Bring back a deleted link."`
	Purge    purgeLinkCommand    `cmd:"" help:"End a link for good."`
	Transfer transferLinkCommand `cmd:"" help:"Give a link to a team of yours or, as an admin, to anyone."`
	Block    blockLinkCommand    `cmd:"" help:"Block a link, as a reviewer."`
	Unblock  unblockLinkCommand  `cmd:"" help:"Lift a block, as a reviewer."`
	Hold     holdLinkCommand     `cmd:"" help:"Keep a link from being purged or erased, as a reviewer."`
	Release  releaseLinkCommand  `cmd:"" help:"End a hold on a link."`
	Erase    eraseLinkCommand    `cmd:"" help:"Erase a link's destinations, titles, notes and statements for good, as an admin."`
}

func printLink(term terminal, link wire.Link) {
	printTable(term.out, append(linkDetails(link), visitRows(link, "A visitor gets")...))
}

// linkDetails gives a row for each thing that there is to say about a link.
func linkDetails(link wire.Link) [][]string {
	rows := [][]string{
		{"Link", cmp.Or(link.ShortURL, string(link.Code))},
		{"Destination", cmp.Or(string(wire.OrZero(link.URL)), missingDestination(link))},
	}
	rows = append(rows, behaviourRows(link)...)
	rows = append(rows, []string{"Status", string(link.Status)})
	if link.Held {
		rows = append(rows, []string{"On hold", "yes, so it cannot be purged or erased"})
	}
	rows = append(rows, []string{"Last erasure", timeText(wire.OrZero(link.ErasedAt))})
	for _, block := range link.Blocks {
		rows = append(rows, []string{"Block", fmt.Sprintf("%s (%s): %s", block.ID, block.Ground, block.Reason)})
		rows = append(rows, []string{"", block.Advisory})
		if block.Unverified {
			rows = append(rows, []string{"", "This reason and its ground were imported, and may be the owner's own."})
		}
	}
	if link.Permanent {
		rows = append(rows, []string{"Permanent", "yes"})
	}
	if link.ImportedClicks > 0 {
		rows = append(rows, []string{"Imported clicks", fmt.Sprint(link.ImportedClicks)})
	}
	if link.Erased {
		rows = append(rows, []string{"Title", erased})
	}
	rows = append(rows, [][]string{
		{"Title", string(link.Title)},
		{"Tags", join(link.Tags, ", ")},
		{"External ID", string(wire.OrZero(link.ExternalID))},
		{"Owner", string(link.Owner)},
		{"Created", timeText(link.CreatedAt)},
		{"Expires", timeText(wire.OrZero(link.ExpiresAt))},
		{"Revision", fmt.Sprint(link.Revision)},
	}...)
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

var linkTable = table[wire.Link]{
	heading: []string{"LINK", "STATUS", "CLICKS", "CREATED", "DESTINATION", "TITLE", "TAGS"},
	row: func(link wire.Link) []string {
		return []string{
			link.ShortURL, string(link.Status), countText(link.Clicks), timeText(link.CreatedAt),
			destinationsCell(link, 60), clip(link.Title, 30), join(link.Tags, ", "),
		}
	},
}

type listLinksCommand struct {
	Status      string `placeholder:"STATUS" help:"active, scheduled, exhausted, disabled, expired, deleted, blocked or purged."`
	Tag         string `placeholder:"TAG" help:"Only links with this tag."`
	Search      string `short:"q" placeholder:"WORDS" help:"Words in the short URL, tags, title or destinations. A server that encrypts searches no titles, and only the hosts of destinations."`
	Owner       string `placeholder:"OWNER" help:"Only the links of this account or team."`
	EverOwnedBy string `placeholder:"OWNER" notempty:"" help:"Only links that it has, once had or made, as a sweep finds them. For reviewers."`
	Domain      string `placeholder:"DOMAIN" help:"Only links to this domain and its subdomains."`
	ShortDomain string `placeholder:"NAME" notempty:"" help:"Only links on this short domain, by its name or a host."`
	EverLedTo   string `placeholder:"URL" notempty:"" help:"Only links that have or once had this URL or domain. For auditors."`
	At          string `placeholder:"TIME" notempty:"" help:"The links of --owner as they were at this RFC 3339 time. For auditors."`
	ExternalID  string `name:"external-id" placeholder:"ID" notempty:"" help:"Only links with this external ID, among yours or those of --owner."`
	Sort        string `placeholder:"ORDER" notempty:"" help:"newest or clicks (default newest)."`
	Limit       uint16 `default:"50" placeholder:"N" help:"How many to list; 0 is all (default ${default})."`
}

func (c *listLinksCommand) Run(ctx context.Context, api client) error {
	query := url.Values{
		"status": {c.Status}, "tag": {c.Tag}, "q": {c.Search}, "owner": {c.Owner}, "domain": {c.Domain},
		"everLedTo": {c.EverLedTo}, "everOwnedBy": {c.EverOwnedBy},
	}
	if c.ShortDomain != "" {
		query.Set("shortDomain", c.ShortDomain)
	}
	if c.ExternalID != "" {
		query.Set("externalId", c.ExternalID)
	}
	if c.Sort != "" {
		query.Set("sort", c.Sort)
	}
	if c.At != "" {
		query.Set("at", c.At)
	}
	return runList(ctx, api, get("/links", query), int(c.Limit), printLinks)
}

func printLinks(term terminal, found wire.LinkList) {
	if len(found.Items) == 0 {
		fmt.Fprintf(term.log, "No links found. `%s shorten URL` makes one.\n", term.program)
		return
	}
	linkTable.print(term.out, found.Items...)
	if err := totalsError(found.ClickTotals); err != nil {
		fmt.Fprintf(term.log, "Warning: %v.\n", err)
	}
	if found.NextCursor != nil {
		fmt.Fprintln(term.log, "There are more; --limit 0 lists all.")
	}
}

type showLinkCommand struct {
	linkArgument `embed:""`
	visitorFlags `embed:""`
}

func (c *showLinkCommand) Run(ctx context.Context, api client) error {
	return runOnLink(ctx, api, c.Code, get("", c.query()), printLink)
}
