package clicks

import (
	"context"
	"time"
)

// An Exporter gives all that a store held at one moment: its boundary, then
// its totals, then its single clicks in order of code and UTC day.
type Exporter interface {
	Export(ctx context.Context, boundary func(time.Time) error, total func(Total) error, click func(Click) error) error
}

// An Importer is a Store that can take what another has exported.
type Importer interface {
	Store
	// AddTotals stores totals of days before the boundary. If the store already has a total for the same clicks, it
	// keeps the larger, so the call is safe to repeat.
	AddTotals(ctx context.Context, totals []Total) error
}
