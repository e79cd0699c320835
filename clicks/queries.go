package clicks

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
)

// totalsPatience is short because a list is answered without totals rather than held up.
const totalsPatience = time.Second

// UsualLag is the longest that a click waits in one stage of a healthy system.
const UsualLag = 2 * time.Second

// A Backlog reports whether one place outside the store may hold clicks that the store should have by now.
// If it cannot tell, they may.
type Backlog func(ctx context.Context) bool

// Totals are the clicks of some links.
type Totals struct {
	ByCode map[domain.Code]int64
	// Stale means what it does in Stats.
	Stale bool
}

// Queries answer callers from a store.
type Queries struct {
	Store Store
	// Backlogs are asked before each read, and any one of them makes the answer stale.
	Backlogs []Backlog
	// LoadLink gives a link, or the zero Link if it was never issued.
	LoadLink func(ctx context.Context, code domain.Code) (domain.Link, error)
}

// OfLink gives a link's statistics.
func (q Queries) OfLink(ctx context.Context, caller domain.Caller, code domain.Code, period Period) (Stats, error) {
	if err := caller.MayReadStats(); err != nil {
		return Stats{}, err
	}
	link, err := q.LoadLink(ctx, code)
	if err != nil {
		return Stats{}, err
	}
	if !link.Exists() || !caller.SeesStatsOf(link.Owner) {
		return Stats{}, domain.ErrLinkNotFound
	}
	stats, err := q.stats(ctx, Scope{Code: code, Period: period})
	stats.ImportedClicks = link.ImportedClicks
	return stats, err
}

// OfAccount gives the statistics of all of an account's links. With no account named,
// it covers all that the caller may see: their own, or for an analyst everyone's.
func (q Queries) OfAccount(
	ctx context.Context, caller domain.Caller, owner domain.AccountID, period Period,
) (Stats, error) {
	if err := caller.MayReadStats(); err != nil {
		return Stats{}, err
	}
	if owner == "" && !caller.SeesStatsOf(owner) {
		owner = caller.Account
	}
	if !caller.SeesStatsOf(owner) {
		return Stats{}, caller.Require(domain.RoleAnalyst, domain.RoleAuditor)
	}
	return q.stats(ctx, Scope{Owner: owner, Period: period})
}

func (q Queries) stale(ctx context.Context, patience time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return slices.ContainsFunc(q.Backlogs, func(holdsClicks Backlog) bool { return holdsClicks(ctx) })
}

func (q Queries) stats(ctx context.Context, scope Scope) (Stats, error) {
	stale := q.stale(ctx, UsualLag)
	counts, err := q.Store.Count(ctx, scope)
	if err != nil {
		return Stats{}, err
	}
	stats := summarise(counts, scope.Zone)
	stats.Stale = stale
	return stats, nil
}

// Totals gives the clicks of each of the links whose statistics the caller may read.
func (q Queries) Totals(ctx context.Context, caller domain.Caller, links []domain.Link) (Totals, error) {
	var codes []domain.Code
	for _, link := range links {
		if caller.SeesStatsOf(link.Owner) {
			codes = append(codes, link.Code)
		}
	}
	if len(codes) == 0 {
		return Totals{}, nil
	}
	totals := Totals{ByCode: make(map[domain.Code]int64, len(codes)), Stale: q.stale(ctx, totalsPatience)}
	ctx, cancel := context.WithTimeout(ctx, totalsPatience)
	defer cancel()
	counted, err := q.Store.Totals(ctx, codes)
	if err != nil {
		return Totals{}, err
	}
	for _, code := range codes {
		totals.ByCode[code] = counted[code]
	}
	return totals, nil
}
