package queries

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

// maxRankedLinks bounds a sort by clicks, which needs the total of every link that the filter picks.
const maxRankedLinks = 100_000

var (
	errTooManyToSort = &domain.Refusal{
		Kind:    domain.Invalid,
		Cause:   "too-many-to-sort",
		Field:   "sort",
		Message: fmt.Sprintf("sort by clicks takes up to %d links, and more match; narrow the filters", maxRankedLinks),
	}
	errSortNeedsOwner = &domain.Refusal{
		Kind:    domain.Forbidden,
		Cause:   "role-missing",
		Field:   "sort",
		Message: "sort by clicks takes only links whose statistics you may read; name yourself or your team as owner",
	}
)

// A rank is a link's place in a list that is sorted by clicks. That of a page's last link is the list's cursor.
type rank struct {
	clicks int64
	dashboard.Match
}

// compare puts the most clicked first, and among equals the newest.
func (r rank) compare(other rank) int {
	return cmp.Or(
		cmp.Compare(other.clicks, r.clicks), cmp.Compare(other.CreatedAt, r.CreatedAt), cmp.Compare(other.Code, r.Code))
}

func (r rank) cursor() string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%d %d %s", r.clicks, r.CreatedAt, r.Code))
}

// parseRank reads a cursor. It gives nil for an empty one.
func parseRank(cursor string) (*rank, error) {
	if cursor == "" {
		return nil, nil
	}
	// Text that fails to be read also fails to come out the same when it is written again.
	var r rank
	text, _ := base64.RawURLEncoding.DecodeString(cursor)
	_, _ = fmt.Sscanf(string(text), "%d %d %s", &r.clicks, &r.CreatedAt, &r.Code)
	if r.cursor() != cursor {
		return nil, dashboard.ErrBadCursor
	}
	return &r, nil
}

// linksByClicks lists the most clicked links first. The order alone would tell something of their figures, so the
// caller must be allowed those of every link that the filter could pick.
func (s *Service) linksByClicks(
	ctx context.Context, caller domain.Caller, filter dashboard.Filter, paging Paging,
) (LinkList, error) {
	after, err := parseRank(paging.Cursor)
	if err := cmp.Or(s.permitRanking(caller, filter.Owner), err); err != nil {
		return LinkList{}, err
	}
	current, err := s.config.Dashboard.Await(ctx)
	if err != nil {
		return LinkList{}, err
	}
	list := LinkList{AsOf: time.Now(), rankedBy: &ClickTotals{ByCode: map[domain.Code]int64{}}}
	list.Stale = !current
	var ranks []rank
	ranks, list.rankedBy.Stale, err = s.rankMatches(ctx, filter, list.AsOf)
	if err != nil {
		return LinkList{}, err
	}
	ranks = slices.DeleteFunc(ranks, func(r rank) bool { return after != nil && r.compare(*after) <= 0 })
	if len(ranks) > paging.Limit {
		ranks = ranks[:paging.Limit]
		list.Next = ranks[paging.Limit-1].cursor()
	}
	codes := make([]domain.Code, len(ranks))
	for i, r := range ranks {
		codes[i] = r.Code
	}
	links, err := s.config.Dashboard.LinksByCode(ctx, codes)
	for _, r := range ranks {
		// A link may have gone to another owner since it was matched.
		if link, found := links[r.Code]; found && (filter.Owner == "" || link.Owner == filter.Owner) {
			list.Items = append(list.Items, link)
			list.rankedBy.ByCode[r.Code] = r.clicks
		}
	}
	return list, err
}

// permitRanking checks that the caller may read the statistics of an owner's links, or with no owner of everyone's.
func (s *Service) permitRanking(caller domain.Caller, owner domain.OwnerID) error {
	if s.config.Clicks == nil {
		return errClicksOff
	}
	if err := caller.MayReadStats(); err != nil {
		return err
	}
	if !caller.SeesStatsOf(owner) {
		return errSortNeedsOwner
	}
	return nil
}

// rankMatches gives every link that a filter picks, in order. stale means that some clicks have not been counted.
func (s *Service) rankMatches(
	ctx context.Context, filter dashboard.Filter, now time.Time,
) (ranks []rank, stale bool, err error) {
	matches, err := s.config.Dashboard.Matches(ctx, filter, maxRankedLinks+1, now)
	switch {
	case err != nil || len(matches) == 0:
		return nil, false, err
	case len(matches) > maxRankedLinks:
		return nil, false, errTooManyToSort
	}
	codes := make([]domain.Code, len(matches))
	for i, match := range matches {
		codes[i] = match.Code
	}
	totals, stale, err := s.config.Clicks.TotalsToRank(ctx, codes)
	if err != nil {
		return nil, false, err
	}
	ranks = make([]rank, len(matches))
	for i, match := range matches {
		ranks[i] = rank{clicks: totals[match.Code], Match: match}
	}
	slices.SortFunc(ranks, rank.compare)
	return ranks, stale, nil
}
