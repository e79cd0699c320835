package clicks

import (
	"context"
	"errors"
	"time"
)

const fillBatch = 20_000

var errBoundaryMoved = errors.New("old clicks were rolled up while these were being added; add them again")

// A Filler adds what an Exporter gives, in that order, to a store that may have clicks of its own.
// Adding the same again changes nothing, so an interrupted fill is simply repeated.
type Filler struct {
	store   Importer
	singles []Click
	totals  []Total
	// boundary is the store's. It may be later than the exporter's, and clicks between the two
	// are added up here, or the store would leave them out as late.
	boundary time.Time
	// sums counts those clicks, for one link and day at a time, and seen has their visitors.
	// last is the key that was counted most recently.
	sums map[TotalKey]Tally
	seen map[VisitorID]bool
	last TotalKey
}

// NewFiller makes a Filler, whose Finish must be called at the end.
func NewFiller(store Importer) *Filler {
	return &Filler{store: store, sums: map[TotalKey]Tally{}, seen: map[VisitorID]bool{}}
}

// SetBoundary takes the exporter's boundary.
func (f *Filler) SetBoundary(ctx context.Context, boundary time.Time) error {
	if err := f.store.RollUp(ctx, boundary); err != nil {
		return err
	}
	var err error
	f.boundary, err = f.store.Boundary(ctx)
	return err
}

// AddTotal takes one total.
func (f *Filler) AddTotal(ctx context.Context, total Total) error {
	f.totals = append(f.totals, total)
	if len(f.totals) < fillBatch {
		return nil
	}
	return f.flushTotals(ctx)
}

// AddClick takes one click. Clicks must come in order of code and UTC day.
func (f *Filler) AddClick(ctx context.Context, click Click) error {
	if click.Time.Before(f.boundary) {
		return f.sum(ctx, click)
	}
	f.singles = append(f.singles, click)
	if len(f.singles) < fillBatch {
		return nil
	}
	return f.flushSingles(ctx)
}

// Finish stores what is left. It fails if the store's boundary has moved meanwhile, since clicks may have been missed.
func (f *Filler) Finish(ctx context.Context) error {
	if err := f.endDay(ctx); err != nil {
		return err
	}
	if err := f.flushTotals(ctx); err != nil {
		return err
	}
	if err := f.flushSingles(ctx); err != nil {
		return err
	}
	if f.boundary.IsZero() {
		return nil // Nothing was exported.
	}
	boundary, err := f.store.Boundary(ctx)
	if err == nil && !boundary.Equal(f.boundary) {
		return errBoundaryMoved
	}
	return err
}

func (f *Filler) sum(ctx context.Context, click Click) error {
	key := click.TotalKey()
	if key.Code != f.last.Code || !key.Day.Equal(f.last.Day) {
		if err := f.endDay(ctx); err != nil {
			return err
		}
	}
	f.last = key
	f.sums[key] = f.sums[key].With(&click, !f.seen[click.Visitor])
	f.seen[click.Visitor] = true
	return nil
}

// endDay turns the sums into totals.
func (f *Filler) endDay(ctx context.Context) error {
	for key, tally := range f.sums {
		if err := f.AddTotal(ctx, Total{key, tally}); err != nil {
			return err
		}
	}
	clear(f.sums)
	clear(f.seen)
	return nil
}

func (f *Filler) flushTotals(ctx context.Context) error {
	if len(f.totals) == 0 {
		return nil
	}
	err := f.store.AddTotals(ctx, f.totals)
	f.totals = f.totals[:0]
	return err
}

func (f *Filler) flushSingles(ctx context.Context) error {
	if len(f.singles) == 0 {
		return nil
	}
	_, err := f.store.Add(ctx, f.singles)
	f.singles = f.singles[:0]
	return err
}
