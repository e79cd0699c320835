package cli

import (
	"context"
	"fmt"
	"net/http"

	"linkledger/wire"
)

type bulkEditCommand struct {
	Links []string `arg:"" name:"link" help:"Up to 1,000 codes or short URLs."`

	AddTags    []string `name:"add-tag" placeholder:"TAG" help:"A tag to add; repeat it, or use commas."`
	RemoveTags []string `name:"remove-tag" placeholder:"TAG" help:"A tag to remove; repeat it, or use commas."`
	Expires    *string  `placeholder:"WHEN" help:"An RFC 3339 time, a length of time such as 30d, or never."`
	Disable    bool     `xor:"switch" help:"Switch them off."`
	Enable     bool     `xor:"switch" help:"Switch them on."`
	Reason     string   `placeholder:"TEXT" help:"Why, for their histories."`
}

func (c *bulkEditCommand) Run(ctx context.Context, api client) error {
	edit, err := c.request(ctx, api)
	if err != nil {
		return err
	}
	answer, err := api.sendOnce(ctx, patch("/bulk/links", edit))
	if err != nil {
		return err
	}
	outcome, err := decode[wire.Results[wire.BulkResult]](answer)
	if err != nil {
		return err
	}
	var changed []wire.Link
	for i, result := range outcome.Results {
		if result.Link != nil {
			changed = append(changed, *result.Link)
		} else if i < len(c.Links) {
			printUnchanged(api.term, c.Links[i], result)
		}
	}
	if api.JSON {
		_ = printJSON(api.term.out, answer) // Main reports lost output.
	} else if len(changed) > 0 {
		linkTable.print(api.term.out, changed...)
	}
	if refused := len(c.Links) - len(changed); refused > 0 {
		return fmt.Errorf("%d of %d links failed", refused, len(c.Links))
	}
	return nil
}

func printUnchanged(term terminal, link string, result wire.BulkResult) {
	outcome := "Not changed"
	if result.Status >= http.StatusInternalServerError {
		outcome = "Perhaps not changed" // A store that gave no answer may have written it.
	}
	fmt.Fprintf(term.log, "%s: %s, since %s.\n", outcome, plain(link), plain(wire.OrZero(result.Problem).Detail))
}

func (c *bulkEditCommand) request(ctx context.Context, api client) (wire.EditLinks, error) {
	edit := wire.EditLinks{AddTags: c.AddTags, RemoveTags: c.RemoveTags, Reason: c.Reason}
	if c.Disable || c.Enable {
		edit.Disabled = &c.Disable
	}
	if c.Expires != nil {
		expiry, err := parseExpiry(*c.Expires)
		if err != nil {
			return edit, err
		}
		edit.ExpiresAt = wire.Set(expiry)
	}
	for _, link := range c.Links {
		code, err := linkCode(ctx, api, link)
		if err != nil {
			return edit, fmt.Errorf("%s: %w", plain(link), err)
		}
		edit.Codes = append(edit.Codes, string(code))
	}
	return edit, nil
}
