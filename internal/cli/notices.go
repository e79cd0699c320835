package cli

import (
	"context"
	"net/url"

	"linkledger/wire"
)

type noticesCommand struct {
	connection `embed:""`

	Owner string `placeholder:"TEAM" help:"Those of a team of yours."`
	Limit int    `default:"50" placeholder:"N" help:"The most to show; 0 is all (default ${default})."`
}

var noticeTable = table[wire.Notice]{
	plural:  "notices",
	heading: []string{"TIME", "NOTICE", "REASON"},
	row: func(notice wire.Notice) []string {
		return []string{timeText(notice.CreatedAt), notice.Heading, clip(notice.Reason, 80)}
	},
}

func (c *noticesCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/notices", url.Values{"owner": {c.Owner}}), c.Limit, noticeTable.printList)
}
