package cli

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"linkledger/internal/app"
)

type shortenCommand struct {
	client `embed:""`

	URL       string   `arg:"" help:"Where the link leads."`
	Alias     string   `placeholder:"NAME" help:"A name of your own, in place of a generated code."`
	Expires   string   `placeholder:"WHEN" help:"An RFC 3339 time, or a length of time such as 12h or 30d."`
	Permanent bool     `help:"Answer 301. The destination can never be changed."`
	Title     string   `placeholder:"TEXT" help:"A title."`
	Tags      []string `name:"tag" placeholder:"TAG" help:"A tag; repeat it, or use commas."`
	Reuse     bool     `help:"Give an existing link of yours to this URL, if there is one."`
	Reason    string   `placeholder:"TEXT" help:"Why, for the history."`
}

func (c *shortenCommand) Run(ctx context.Context, term terminal) error {
	body := fields{"url": c.URL, "tags": c.Tags, "permanent": c.Permanent, "reuseExisting": c.Reuse}
	setIfGiven(body, "alias", c.Alias)
	setIfGiven(body, "title", c.Title)
	setIfGiven(body, "reason", c.Reason)
	if c.Expires != "" {
		expiry, err := parseExpiry(c.Expires)
		if err != nil {
			return err
		}
		body["expiresAt"] = expiry
	}
	return run(ctx, c.client, term, call{method: http.MethodPost, path: "/links", body: body},
		func(term terminal, created link) { fmt.Fprintln(term.out, created.ShortURL) })
}

// parseExpiry gives the time that --expires names, or nil for "never".
func parseExpiry(text string) (*time.Time, error) {
	var wait app.Duration
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return &at, nil
	} else if wait.UnmarshalText([]byte(text)) == nil {
		return new(time.Now().Add(time.Duration(wait))), nil
	} else if text == "never" {
		return nil, nil //nolint:nilnil // Null is how the API clears an expiry.
	}
	return nil, fmt.Errorf(
		"--expires %q must be an RFC 3339 time such as 2030-01-31T09:00:00Z, a length of time such as 12h or 30d, or never",
		text,
	)
}
