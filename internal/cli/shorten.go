package cli

import (
	"context"
	"fmt"
	"time"

	"linkledger/internal/app"
	"linkledger/wire"
)

type shortenCommand struct {
	connection `embed:""`

	URL       string   `arg:"" help:"Where the link leads."`
	Alias     string   `placeholder:"NAME" help:"A name of your own, in place of a generated code."`
	Expires   string   `placeholder:"WHEN" help:"An RFC 3339 time, or a length of time such as 12h or 30d."`
	Permanent bool     `help:"Answer 301. The destination can never be changed."`
	Title     string   `placeholder:"TEXT" help:"A title."`
	Tags      []string `name:"tag" placeholder:"TAG" help:"A tag; repeat it, or use commas."`
	Reuse     bool     `help:"Give an existing link of yours to this URL, if there is one."`
	Owner     string   `placeholder:"TEAM" notempty:"" help:"A team of yours that will own it (default: you)."`
	Reason    string   `placeholder:"TEXT" help:"Why, for the history."`

	ExternalID     string `name:"external-id" placeholder:"ID" help:"Your own name for it, such as its key in another system."`
	ShortDomain    string `placeholder:"NAME" notempty:"" help:"The short domain, by its name or a host (default: that of the base URL)."`
	behaviourFlags `embed:""`
}

func (c *shortenCommand) Run(ctx context.Context, api client) error {
	owner, err := api.ownerID(ctx, heirOnly, c.Owner)
	if err != nil {
		return err
	}
	create := wire.CreateLink{
		Owner:         owner,
		URL:           c.URL,
		Alias:         c.Alias,
		Permanent:     c.Permanent,
		Title:         c.Title,
		Tags:          c.Tags,
		ReuseExisting: c.Reuse,
		Reason:        c.Reason,
		ShortDomain:   c.ShortDomain,
		ExternalID:    c.ExternalID,
	}
	if c.Expires != "" {
		expiry, err := parseExpiry(c.Expires)
		if err != nil {
			return err
		}
		create.ExpiresAt = expiry
	}
	if create.Behaviour, create.Password, err = c.parse(api.term); err != nil {
		return err
	}
	return run(ctx, api, post("/links", create), func(term terminal, created wire.Link) {
		fmt.Fprintln(term.out, created.ShortURL)
	})
}

// parseWhen reads an RFC 3339 time, or a length of time from now.
func parseWhen(text string) (at time.Time, isTime bool) {
	// The zero time is refused when it is spelt out, since it would pass for no time at all.
	if at, err := time.Parse(time.RFC3339, text); err == nil && !at.IsZero() {
		return at, true
	}
	var wait app.Duration
	err := wait.UnmarshalText([]byte(text))
	return time.Now().Add(time.Duration(wait)), err == nil
}

// parseExpiry gives the time that --expires names, or the zero time for "never".
func parseExpiry(text string) (time.Time, error) {
	if text == "never" {
		return time.Time{}, nil
	}
	if at, isTime := parseWhen(text); isTime {
		return at, nil
	}
	return time.Time{}, fmt.Errorf("--expires %q must be an RFC 3339 time such as 2030-01-31T09:00:00Z, "+
		"a length of time such as 12h or 30d, or never", text)
}
