package cli

import (
	"context"
	"fmt"
	"net/url"
	"strconv"

	"linkledger/wire"
)

type changesCommand struct {
	connection `embed:""`

	After string `placeholder:"CURSOR" help:"The cursor that an earlier run gave, or now (default: from the start)."`
	Owner string `placeholder:"OWNER" notempty:"" help:"Only the links of this account or team (default: all that you can see)."`
	Limit int    `default:"100" placeholder:"N" help:"The most to show, up to 1,000 (default ${default})."`
}

var changeTable = table[wire.Change]{
	heading: append([]string{"LINK"}, historyTable.heading...),
	row: func(change wire.Change) []string {
		return append([]string{string(change.Code)}, historyTable.row(change.Entry)...)
	},
}

func (c *changesCommand) Run(ctx context.Context, api client) error {
	query := url.Values{"after": {c.After}, "owner": {c.Owner}, "limit": {strconv.Itoa(c.Limit)}}
	return run(ctx, api, get("/changes", query), printChanges)
}

func printChanges(term terminal, changes wire.Changes) {
	if len(changes.Items) > 0 {
		changeTable.print(term.out, changes.Items...)
	}
	next := "That is all for now. For later changes"
	if changes.HasMore {
		next = "There are more. For those"
	}
	fmt.Fprintf(term.log, "%s, pass --after %s\n", next, plain(changes.Cursor))
}
