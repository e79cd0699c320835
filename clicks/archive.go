package clicks

import (
	"context"
	"time"

	"linkledger/domain"
)

// A Total is how many clicks of one kind a link had on one UTC day before the boundary.
type Total struct {
	Code     domain.Code     `json:"code"`
	Day      time.Time       `json:"day"`
	Owner    domain.OwnerID  `json:"owner"`
	Revision domain.Revision `json:"revision"`
	Audience
	Count int64 `json:"count"`
}

// TotalKey gives the Total that the click counts towards, with a Count of zero.
func (c *Click) TotalKey() Total {
	return Total{
		Code: c.Code, Day: c.Time.UTC().Truncate(oneDay), Owner: c.Owner, Revision: c.Revision, Audience: c.Audience,
	}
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
	// AddTotals stores totals of days before the boundary. If the store already has a total for the same clicks, it
	// keeps the larger, so the call is safe to repeat.
	AddTotals(ctx context.Context, totals []Total) error
}
