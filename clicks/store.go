package clicks

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
)

// ErrUnavailable means that the click store gave no answer.
var ErrUnavailable = errors.New("the click store is unavailable")

// A Store counts each click once. It has a boundary, a UTC midnight: from there on it keeps every
// click, and before it only each day's totals. Its failures wrap ErrUnavailable. storetest checks it.
type Store interface {
	// Add stores the clicks that it does not have yet. Those from before the boundary can no longer be told from
	// repeats, so it leaves them out and says how many there were. It does not keep the slice.
	Add(ctx context.Context, clicks []Click) (late int, err error)
	// Count gives the counts in a scope: all of them for Quarter and Day, and
	// at least the Top largest, ties going to the lower key, for each other dimension. Only Quarter and Day need count
	// bots. The memory that it takes must not grow with the number of keys, since visitors choose referrers.
	Count(ctx context.Context, scope Scope) ([]Count, error)
	// Totals gives each link's clicks of all time, without bots. A link with none may be left out.
	Totals(ctx context.Context, codes []domain.Code) (map[domain.Code]int64, error)
	// RollUp moves the boundary forward to a UTC midnight, and discards the single clicks before it.
	RollUp(ctx context.Context, boundary time.Time) error
}

// A Scope picks clicks: those of one link, or of one owner, or with neither set all of them.
type Scope struct {
	Code  domain.Code
	Owner domain.OwnerID
	// A click names its link's owner at the time. Gained and Lost go with Owner, and make clicks follow a link that was
	// transferred: all of a gained link's clicks count, and none of a lost one's.
	Gained, Lost []domain.Code
	Period
}

// A Dimension is a way of dividing clicks.
type Dimension string

// The dimensions. Quarter and Day together hold every click once, and their keys are Unix seconds.
const (
	// Quarter is the quarter of an hour of a click after the boundary. Every zone's midnight falls between two.
	Quarter Dimension = "quarter"
	// Day is the UTC day of a click before the boundary.
	Day        Dimension = "day"
	ByReferrer Dimension = "referrer_host"
	ByCountry  Dimension = "country"
	ByDevice   Dimension = "device"
	ByBrowser  Dimension = "browser"
	ByOS       Dimension = "os"
	ByLink     Dimension = "code"
)

// Top is how many keys of a dimension an answer names.
const Top = 100

// Dimensions gives those that are counted in the scope, besides Quarter and Day. Each is also the name of a column.
func (s Scope) Dimensions() []Dimension {
	dimensions := []Dimension{ByReferrer, ByCountry, ByDevice, ByBrowser, ByOS}
	if s.Code == "" {
		return append(dimensions, ByLink)
	}
	return dimensions
}

// A Count is the clicks that have one key in one dimension, with bots apart.
type Count struct {
	Dimension    Dimension
	Key          string
	Clicks, Bots int64
}
