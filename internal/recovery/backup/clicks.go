package backup

import (
	"context"

	"linkledger/clicks"
)

// restoreClicks adds only the backup's clicks to a store, which may have others. It can be repeated.
func (f *File) restoreClicks(ctx context.Context, into clicks.Importer, report ProgressFunc) error {
	filler := newClickFiller(into)
	if err := f.replay(ctx, report, func(l line) error { return filler.add(ctx, l) }); err != nil {
		return err
	}
	return filler.finish(ctx)
}

// A clickFiller gives a backup's lines to a click store. Its filler is nil if there is no store.
type clickFiller struct {
	filler *clicks.Filler
}

func newClickFiller(store clicks.Importer) *clickFiller {
	if store == nil {
		return &clickFiller{}
	}
	return &clickFiller{filler: clicks.NewFiller(store)}
}

// add ignores a line that is not about clicks, and every line if there is no store.
func (c *clickFiller) add(ctx context.Context, l line) error {
	switch {
	case c.filler == nil:
		return nil
	case l.Boundary != nil:
		return c.filler.SetBoundary(ctx, *l.Boundary)
	case l.Total != nil:
		return c.filler.AddTotal(ctx, *l.Total)
	case l.Click != nil:
		return c.filler.AddClick(ctx, *l.Click)
	}
	return nil
}

func (c *clickFiller) finish(ctx context.Context) error {
	if c.filler == nil {
		return nil
	}
	return c.filler.Finish(ctx)
}
