package cli

import (
	"context"
	"fmt"
	"net/url"

	"linkledger/wire"
)

type auditEventsCommand struct {
	connection `embed:""`

	Actor   string `placeholder:"WHO" help:"Only what this account or job did. Give an ID or a name."`
	Type    string `placeholder:"TYPE" help:"An event's name, such as LinkBlocked."`
	Link    string `placeholder:"LINK" help:"Only the events of this link, its reports and its sweeps. Give a code or a short URL."`
	Account string `placeholder:"WHO" help:"Only what was done to this account. Give an ID or a name."`
	From    string `placeholder:"TIME" help:"From this RFC 3339 time."`
	To      string `placeholder:"TIME" help:"Until just before this time."`
	Limit   uint16 `default:"100" placeholder:"N" help:"How many to list; 0 is all (default ${default})."`
}

func (c *auditEventsCommand) Run(ctx context.Context, api client) error {
	query := url.Values{
		"actor": {c.Actor}, "type": {c.Type}, "link": {c.Link}, "account": {c.Account}, "from": {c.From}, "to": {c.To},
	}
	return runList(ctx, api, get("/audit/events", query), int(c.Limit), printLogEntries)
}

var logTable = table[wire.LogEntry]{
	plural:  "matching events",
	heading: append([]string{"STREAM"}, historyTable.heading...),
	row: func(entry wire.LogEntry) []string {
		description := auditEntry(entry.Entry).Describe(timeText)
		return append([]string{clip(entry.Stream, 30)}, eventRow(entry.Entry, description)...)
	},
}

func printLogEntries(term terminal, found wire.List[wire.LogEntry]) {
	logTable.printList(term, found)
	if found.NextCursor != nil {
		fmt.Fprintln(term.log, "There may be more; --limit 0 lists all.")
	}
}
