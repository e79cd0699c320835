package clicks

import (
	"context"

	"linkledger/domain"
)

// TotalsToRank is Totals for a list that cannot be ordered without them, so it waits for as long as ctx allows.
// A link with no clicks may be left out.
func (r Reader) TotalsToRank(
	ctx context.Context, codes []domain.Code,
) (totals map[domain.Code]int64, stale bool, err error) {
	stale = r.stale(ctx, totalsTimeout)
	totals, err = r.Store.Totals(ctx, codes)
	return totals, stale, err
}
