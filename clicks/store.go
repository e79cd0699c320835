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
	// Count gives the counts in a scope. For each of the scope's Lists it gives at least the Top largest, ties going to
	// the lower key, and for every other dimension it gives all. The counts by version go to the function, in parts
	// that add up. The memory that it takes must not grow with the number of keys, since visitors choose referrers.
	Count(ctx context.Context, scope Scope, versions func([]VersionCount) error) ([]Count, error)
	// Singles gives the single clicks in a scope, bots' included, a page at a time and by link. It leaves out refused
	// visits. It holds nothing of the store's while the function runs, which must not keep the slice.
	Singles(ctx context.Context, scope Scope, use func([]Click) error) error
	// Summarise counts ahead for links with many clicks, so that Count is quick. It changes no answer.
	Summarise(ctx context.Context, now time.Time) error
	// Boundary gives the store's boundary.
	Boundary(ctx context.Context) (time.Time, error)
	// Totals gives each link's clicks of all time, without bots or refused visits. A link with none may be left out.
	Totals(ctx context.Context, codes []domain.Code) (map[domain.Code]int64, error)
	// RollUp moves the boundary forward to a UTC midnight, and discards the single clicks before it.
	RollUp(ctx context.Context, boundary time.Time) error
}
