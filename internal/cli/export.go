package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"linkledger/internal/migration/export"
	"linkledger/wire"
)

const (
	// exportPatience is how long an export waits for the list to hold every link.
	exportPatience = time.Minute
	// clicksPatience is how long it waits for a page's clicks to be whole.
	clicksPatience = 10 * time.Second
	exportPause    = 250 * time.Millisecond
)

type exportCommand struct {
	connection `embed:""`

	Format export.Format `default:"csv" enum:"csv,jsonl" placeholder:"csv|jsonl" help:"CSV, or JSON Lines, which --json also gives (default ${default})."`
	Owner  string        `placeholder:"OWNER" help:"Only the links of this account or team (default: yours, or everyone's for staff)."`

	WithoutClicks bool `help:"Leave the clicks empty, and do not wait for the click store."`
}

func (c *exportCommand) Run(ctx context.Context, term terminal, api client) error {
	if c.JSON {
		c.Format = export.JSONLines
	}
	api.JSON = false // A refusal must not end up in the file.
	written, uncounted, err := c.writeAll(ctx, api)
	if err != nil {
		return fmt.Errorf("the export is incomplete: %w", err)
	}
	fmt.Fprintf(term.log, "Links exported: %d.\n", written)
	if uncounted > 0 {
		const note = "Clicks are left empty for %d, since they are off or are not this key's to see.\n"
		fmt.Fprintf(term.log, note, uncounted)
	}
	return nil
}

// writeAll writes every page. It counts the links, and those whose clicks were wanted but not given.
func (c *exportCommand) writeAll(ctx context.Context, api client) (written, uncounted int, err error) {
	// A mistyped name must not give an empty file, nor a rename half of one.
	owner, err := api.ownerID(ctx, anyOwner, c.Owner)
	if err != nil {
		return 0, 0, err
	}
	writer := export.NewWriter(api.term.file, c.Format)
	query := url.Values{"owner": {owner}, "limit": {strconv.Itoa(pageSize)}}
	for {
		page, err := c.completePage(ctx, api, query)
		if err != nil {
			return 0, 0, err
		}
		for _, link := range page.Items {
			if c.WithoutClicks {
				link.Clicks = nil
			} else if link.Clicks == nil {
				uncounted++
			}
			if err := writer.Write(link); err != nil {
				return 0, 0, err
			}
		}
		written += len(page.Items)
		if page.NextCursor == nil {
			return written, uncounted, writer.Flush()
		}
		query.Set("cursor", *page.NextCursor)
	}
}

// completePage asks again while the list is behind the log, or its clicks are missing or low. In the end it fails,
// since a file that lacked links or clicks would look whole.
func (c *exportCommand) completePage(ctx context.Context, api client, query url.Values) (wire.LinkList, error) {
	list := call{method: http.MethodGet, path: "/links", query: query, mustBeCurrent: true}
	for began := time.Now(); ; time.Sleep(exportPause) {
		page, err := fetch[wire.LinkList](ctx, api, list)
		switch waited := time.Since(began); {
		case errors.Is(err, errStale) && waited <= exportPatience:
		case err != nil || c.WithoutClicks || page.ClickTotals == "":
			return page, err
		case waited > clicksPatience:
			return page, fmt.Errorf("%w; try again later, or pass --without-clicks", totalsError(page.ClickTotals))
		}
	}
}
