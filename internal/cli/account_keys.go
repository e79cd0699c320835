package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"linkledger/wire"
)

var keyTable = table[wire.Key]{
	heading: []string{"KEY ID", "CREATED", "REVOKED", "LABEL", "SCOPES", "EXPIRES", "LAST USED", "MADE WITH"},
	row: func(key wire.Key) []string {
		return []string{
			string(key.ID), timeText(key.CreatedAt), timeText(wire.OrZero(key.RevokedAt)), string(key.Label),
			cmp.Or(join(key.Scopes, ", "), "all"),
			timeText(wire.OrZero(key.ExpiresAt)), timeText(wire.OrZero(key.LastUsedAt)),
			string(key.MadeBy.KeyID),
		}
	},
}

type addKeyCommand struct {
	accountChange `embed:""`

	Label   string   `placeholder:"TEXT" help:"What the key is for."`
	Scopes  []string `name:"scope" aliases:"scopes" placeholder:"SCOPE" notempty:"" help:"links:read, links:write, stats:read, review, audit or admin; repeat it, or use commas (default: all that the roles allow)."`
	Expires string   `placeholder:"WHEN" notempty:"" help:"An RFC 3339 time, or a length of time such as 90d (default: never)."`
}

func (c *addKeyCommand) Run(ctx context.Context, api client) error {
	expiry, err := parseExpiry(cmp.Or(c.Expires, "never"))
	if err != nil {
		return err
	}
	add := post("/keys", wire.AddKey{Label: c.Label, Reason: c.Reason, Scopes: c.Scopes, ExpiresAt: expiry})
	return runOnOwner(ctx, api, accountOnly, c.Account, add, func(term terminal, added wire.AddedKey) {
		fmt.Fprintln(term.out, string(added.Key))
		fmt.Fprintf(term.log, "The key is shown only this once. Its ID is %s.\n", added.ID)
	})
}

type revokeKeyCommand struct {
	accountChange `embed:""`

	KeyID string `arg:"" name:"key-id" help:"The key's ID, from accounts show."`
}

func (c *revokeKeyCommand) Run(ctx context.Context, api client) error {
	return c.send(ctx, api, remove("/keys/"+url.PathEscape(c.KeyID), c.Reason))
}
