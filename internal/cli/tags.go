package cli

import (
	"context"
	"net/url"
	"strconv"

	"linkledger/wire"
)

type tagsCommand struct {
	connection `embed:""`

	Owner string `placeholder:"OWNER" help:"Those of this account or team (default: yours, or everyone's for staff)."`
}

var tagTable = table[wire.TagCount]{
	plural:  "tags",
	heading: []string{"TAG", "LINKS"},
	row:     func(count wire.TagCount) []string { return []string{string(count.Tag), strconv.Itoa(count.Count)} },
}

func (c *tagsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/tags", url.Values{"owner": {c.Owner}}), noLimit, tagTable.printList)
}
