package clickmove

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"linkledger/clicks"
	"linkledger/internal/datadir/atomicfile"
)

// An overlap is what to do about daily totals that both the file and ClickHouse have. Totals have no event IDs, so
// two of them may count different clicks, as on the day when --clickhouse was added, or the same ones, if a backup
// of the file was restored into ClickHouse. Any such backup begins with the file's first day. So if ClickHouse has
// none of that day's totals, the clicks are different ones, and are added up.
type overlap struct {
	// Sums are the totals of both stores together. They replace ClickHouse's, since the larger total wins.
	Sums []clicks.Total `json:"sums"`
	// Unsure means that ClickHouse may have the same clicks. Nothing is added up, and the file is not deleted.
	Unsure bool `json:"unsure"`
}

func (m *Move) overlapPath() string { return m.config.Path + ".overlap" }

// findOverlap compares the file with ClickHouse before the first copy, and saves the result. A later try must not
// compare again, because it would mistake the copied totals for ClickHouse's own.
func (m *Move) findOverlap(ctx context.Context, from clicks.Exporter) (overlap, error) {
	var found overlap
	saved, err := os.ReadFile(m.overlapPath())
	if err == nil {
		err = json.Unmarshal(saved, &found)
		return found, err
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return found, err
	}
	compared := &comparison{Target: m.config.Into}
	if _, err := copyClicks(ctx, from, compared); err != nil {
		return found, err
	}
	found = compared.overlap()
	saved, err = json.Marshal(found)
	if err != nil {
		return found, err
	}
	return found, atomicfile.Write(m.overlapPath(), saved)
}

// A comparison stands in for ClickHouse in a copy. It adds nothing, and looks up each total that it is given.
type comparison struct {
	Target
	firstDay time.Time
	sums     []clicks.Total
}

func (*comparison) Add(context.Context, []clicks.Click) (int, error) { return 0, nil }

func (c *comparison) AddTotals(ctx context.Context, totals []clicks.Total) error {
	stored, err := c.StoredTallies(ctx, totals)
	if err != nil {
		return err
	}
	for i, total := range totals {
		if c.firstDay.IsZero() || total.Day.Before(c.firstDay) {
			c.firstDay = total.Day
		}
		if stored[i].Count > 0 {
			total.Tally = total.Plus(stored[i])
			c.sums = append(c.sums, total)
		}
	}
	return nil
}

func (c *comparison) overlap() overlap {
	for _, sum := range c.sums {
		if sum.Day.Equal(c.firstDay) {
			return overlap{Unsure: true}
		}
	}
	return overlap{Sums: c.sums}
}
