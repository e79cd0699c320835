package backup

import (
	"context"
	"time"

	"linkledger/clicks"
)

const clickBatch = 20_000

// RestoreClicks adds only the backup's clicks to a store, which may have others. It can be repeated.
func (f *File) RestoreClicks(ctx context.Context, into clicks.Importer, report Report) error {
	filler := newClickFiller(into)
	if err := f.replay(ctx, report, func(l line) error { return filler.add(ctx, l) }); err != nil {
		return err
	}
	return filler.finish(ctx)
}

type clickFiller struct {
	store   clicks.Importer
	singles batch[clicks.Click]
	totals  batch[clicks.Total]
	// boundary is the store's. It may be later than the backup's, and clicks between the two are added up here, or they would be lost.
	boundary time.Time
	// sums are those of the link and day of last.
	sums map[clicks.Total]int64
	last clicks.Total
}

func newClickFiller(store clicks.Importer) *clickFiller {
	return &clickFiller{
		store: store, sums: map[clicks.Total]int64{},
		totals: batch[clicks.Total]{limit: clickBatch, store: func(ctx context.Context, totals []clicks.Total) error { return store.AddTotals(ctx, totals) }},
		singles: batch[clicks.Click]{limit: clickBatch, store: func(ctx context.Context, singles []clicks.Click) error {
			_, err := store.Add(ctx, singles)
			return err
		}},
	}
}

// add ignores a line that is not about clicks, and every line if there is no store.
func (c *clickFiller) add(ctx context.Context, l line) (err error) {
	switch {
	case c.store == nil:
	case l.Boundary != nil:
		if err = c.store.RollUp(ctx, *l.Boundary); err == nil {
			c.boundary, err = c.store.Boundary(ctx)
		}
	case l.Total != nil:
		err = c.totals.add(ctx, *l.Total)
	case l.Click != nil && l.Click.Time.Before(c.boundary):
		err = c.sum(ctx, *l.Click)
	case l.Click != nil:
		err = c.singles.add(ctx, *l.Click)
	}
	return err
}

// sum relies on clicks being in order of code and day.
func (c *clickFiller) sum(ctx context.Context, click clicks.Click) error {
	kind := clicks.Total{Code: click.Code, Day: click.Time.UTC().Truncate(24 * time.Hour), Owner: click.Owner, Revision: click.Revision, Audience: click.Audience}
	if kind.Code != c.last.Code || !kind.Day.Equal(c.last.Day) {
		if err := c.endDay(ctx); err != nil {
			return err
		}
	}
	c.last = kind
	c.sums[kind]++
	return nil
}

func (c *clickFiller) endDay(ctx context.Context) error {
	for total, count := range c.sums {
		total.Count = count
		if err := c.totals.add(ctx, total); err != nil {
			return err
		}
	}
	clear(c.sums)
	return nil
}

func (c *clickFiller) finish(ctx context.Context) error {
	if err := c.endDay(ctx); err != nil {
		return err
	}
	if err := c.totals.flush(ctx); err != nil {
		return err
	}
	return c.singles.flush(ctx)
}
