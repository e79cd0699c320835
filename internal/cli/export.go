package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"linkledger/domain"
	"linkledger/internal/migration/linkfile"
)

const (
	// exportPatience is how long an export waits for the list to hold every link.
	exportPatience = time.Minute
	// clicksPatience is how long it waits for a page's clicks to be whole.
	clicksPatience = 10 * time.Second
	exportPause    = 250 * time.Millisecond
)

type exportCommand struct {
	client `embed:""`

	Format string `default:"csv" enum:"csv,jsonl" placeholder:"csv|jsonl" help:"CSV, or JSON Lines, which --json also gives (default ${default})."`
	Owner  string `placeholder:"ID" help:"Only this account's links (default: all that the key may see)."`

	WithoutClicks bool `help:"Leave the clicks empty, and do not wait for the click store."`
}

func (c *exportCommand) Run(ctx context.Context, term terminal) error {
	format := linkfile.CSV
	if c.Format == "jsonl" || c.JSON {
		format = linkfile.JSONLines
	}
	c.JSON = false // A refusal must not end up in the file.
	out := bufio.NewWriter(term.out)
	writer := linkfile.NewWriter(out, format)
	query := url.Values{"owner": {c.Owner}, "limit": {strconv.Itoa(pageSize)}}
	written, uncounted := 0, 0
	for {
		page, err := c.countedPage(ctx, term, query)
		for i := 0; err == nil && i < len(page.Items); i++ {
			if written++; page.Items[i].Clicks == nil {
				uncounted++
			}
			err = writer.Write(page.Items[i].exported())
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
func (c *exportCommand) countedPage(ctx context.Context, term terminal, query url.Values) (list[link], error) {
	for began := time.Now(); ; time.Sleep(exportPause) {
		page, err := c.currentPage(ctx, term, query)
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
			return page, fmt.Errorf("%w; try again later, or pass --without-clicks", page.ClickTotals.err())
		}
	}
}

// currentPage asks again while the list is behind the log, since an export with links missing would look whole.
func (c *exportCommand) currentPage(ctx context.Context, term terminal, query url.Values) (page list[link], err error) {
	for began := time.Now(); ; {
		answer, err := c.send(
			ctx, term, call{method: http.MethodGet, path: "/links", query: query, mustBeCurrent: true},
		)
		if err == nil {
			err = json.Unmarshal(answer, &page)
		}
		if !errors.Is(err, errStale) || time.Since(began) > exportPatience {
			return page, err
		}
		time.Sleep(exportPause)
	}
}

func (l link) exported() linkfile.Exported {
	exported := linkfile.Exported{
		Link: linkfile.Link{
			Code:      l.Code,
			Owner:     l.Owner,
			URL:       l.URL,
			Title:     l.Title,
			Tags:      l.Tags,
			CreatedAt: l.CreatedAt,
			ExpiresAt: l.ExpiresAt,
			Permanent: l.Permanent,
			Disabled:  l.Disabled,
			Deleted:   !l.DeletedAt.IsZero(),
			Purged:    l.Status == string(domain.StatusPurged),
		},
		ShortURL: l.ShortURL, Status: l.Status, ImportedClicks: l.ImportedClicks, Uncounted: l.Clicks == nil,
	}
	if l.Clicks != nil {
		exported.Clicks = *l.Clicks
	}
	for _, block := range l.Blocks {
		exported.Blocks = append(exported.Blocks, linkfile.Block{Reason: block.Reason, Ground: block.Ground})
	}
	return exported
}
