package queries

import (
	"context"

	"linkledger/domain"
)

// ClickTotals are the clicks of the links in a list.
type ClickTotals struct {
	// ByCode has no entry for a link whose total is unknown or withheld.
	ByCode map[domain.Code]int64
	// Stale means that some clicks have not reached the store, so the totals may be low.
	Stale bool
	// Unavailable means that the click store did not answer.
	Unavailable bool
}

// ClickTotals counts the clicks of those links whose statistics the caller may read.
// It never fails, so that a list can go out without its totals while the click store is down.
// A list that was sorted by clicks gets the totals that it was sorted by, so that they agree with its order.
func (s *Service) ClickTotals(ctx context.Context, caller domain.Caller, list LinkList) ClickTotals {
	if list.rankedBy != nil {
		return *list.rankedBy
	}
	var codes []domain.Code
	for _, link := range list.Items {
		if caller.SeesStatsOf(link.Owner) {
			codes = append(codes, link.Code)
		}
	}
	if len(codes) == 0 || s.config.Clicks == nil {
		return ClickTotals{}
	}
	byCode, stale, err := s.config.Clicks.Totals(ctx, codes)
	return ClickTotals{ByCode: byCode, Stale: stale, Unavailable: err != nil}
}
