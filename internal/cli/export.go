package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"linkledger/domain"
	"linkledger/internal/migration/linkfile"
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

	Format string `default:"csv" enum:"csv,jsonl" placeholder:"csv|jsonl" help:"CSV, or JSON Lines, which --json also gives (default ${default})."`
	Owner  string `placeholder:"ID" help:"Only this account's links (default: all that the key may see)."`

	WithoutClicks bool `help:"Leave the clicks empty, and do not wait for the click store."`
}

func (c *exportCommand) Run(ctx context.Context, term terminal, api client) error {
	format := linkfile.CSV
	if c.Format == "jsonl" || c.JSON {
		format = linkfile.JSONLines
	}
	api.JSON = false // A refusal must not end up in the file.
	out := bufio.NewWriter(term.out)
	writer := linkfile.NewWriter(out, format)
	query := url.Values{"owner": {c.Owner}, "limit": {strconv.Itoa(pageSize)}}
	written, uncounted := 0, 0
	for {
		page, err := c.countedPage(ctx, api, query)
		for i := 0; err == nil && i < len(page.Items); i++ {
			if written++; page.Items[i].Clicks == nil {
				uncounted++
			}
			err = writer.Write(exportedLink(page.Items[i]))
		}
		if err != nil {
			return fmt.Errorf("the export is incomplete: %w", err)
		}
		if page.NextCursor == nil {
			break
		}
		query.Set("cursor", *page.NextCursor)
	}
	if err := errors.Join(writer.Close(), out.Flush()); err != nil {
		return fmt.Errorf("the export is incomplete: %w", err)
	}
	if fmt.Fprintf(term.log, "Links exported: %d.\n", written); uncounted > 0 && !c.WithoutClicks {
		fmt.Fprintf(
			term.log, "Clicks are left empty for %d, since they are off or are not this key's to see.\n", uncounted,
		)
	}
	return nil
}

// countedPage asks again while the page's clicks are missing or low, and then fails rather than write them.
func (c *exportCommand) countedPage(ctx context.Context, api client, query url.Values) (wire.LinkList, error) {
	for began := time.Now(); ; time.Sleep(exportPause) {
		page, err := c.currentPage(ctx, api, query)
		if c.WithoutClicks {
			for i := range page.Items {
				page.Items[i].Clicks = nil
			}
			return page, err
		}
		if err != nil || page.ClickTotals == "" {
			return page, err
		}
		if time.Since(began) > clicksPatience {
			return page, fmt.Errorf("%w; try again later, or pass --without-clicks", totalsError(page.ClickTotals))
		}
	}
}

// currentPage asks again while the list is behind the log, since an export with links missing would look whole.
func (c *exportCommand) currentPage(ctx context.Context, api client, query url.Values) (page wire.LinkList, err error) {
	for began := time.Now(); ; {
		page, err := fetch[wire.LinkList](ctx, api, call{method: http.MethodGet, path: "/links", query: query, mustBeCurrent: true})
		if !errors.Is(err, errStale) || time.Since(began) > exportPatience {
			return page, err
		}
		time.Sleep(exportPause)
	}
}

func exportedLink(l wire.Link) linkfile.Exported {
	exported := linkfile.Exported{
		Link: linkfile.Link{
			Code:      string(l.Code),
			Owner:     string(l.Owner),
			URL:       string(orZero(l.URL)),
			Title:     string(l.Title),
			Tags:      wire.Map(l.Tags, func(tag domain.Tag) string { return string(tag) }),
			CreatedAt: l.CreatedAt,
			ExpiresAt: orZero(l.ExpiresAt),
			Permanent: l.Permanent,
			Disabled:  l.Disabled,
			Deleted:   l.DeletedAt != nil,
			Purged:    l.Status == domain.StatusPurged,
		},
		ShortURL: l.ShortURL, Status: string(l.Status), ImportedClicks: l.ImportedClicks, Uncounted: l.Clicks == nil,
	}
	if l.Clicks != nil {
		exported.Clicks = *l.Clicks
	}
	for _, block := range l.Blocks {
		exported.Blocks = append(exported.Blocks, linkfile.Block{Reason: string(block.Reason), Ground: string(block.Ground)})
	}
	return exported
}
