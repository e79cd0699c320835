package clicks

import (
	"context"
	"time"

	"linkledger/domain"
)

// A Total is how many clicks of one kind a link had on one UTC day before the boundary.
type Total struct {
	Code     domain.Code      `json:"code"`
	Day      time.Time        `json:"day"`
	Owner    domain.AccountID `json:"owner"`
	Revision domain.Revision  `json:"revision"`
	Audience
	Count int64 `json:"count"`
}

// An Exporter gives all that a store held at one moment: its boundary, then
// its totals, then its single clicks in order of code and UTC day.
type Exporter interface {
	Export(ctx context.Context, boundary func(time.Time) error, total func(Total) error, click func(Click) error) error
}

// An Importer is a Store that can take what another has exported.
type Importer interface {
	Store
	// Boundary gives the store's boundary.
	Boundary(ctx context.Context) (time.Time, error)
	// AddTotals stores totals of days before the boundary. Of two for the same clicks the larger wins, so it can be
	// repeated.
	AddTotals(ctx context.Context, totals []Total) error
}
