package clicks

import (
	"cmp"
	"slices"
)

// OtherKey stands for all the keys of a dimension beyond the Top, so that a list still adds up to the total.
const OtherKey = "(other)"

// Stats describe the clicks in a scope. Bots are in BotClicks and nowhere else.
type Stats struct {
	Clicks, BotClicks int64
	// Visitors counts distinct people for each link and UTC day, and adds those figures up.
	Visitors int64
	// VisitorsMayBeLow means that some clicks were stored with no visitor, or that the filter asks more of daily
	// totals than they know.
	VisitorsMayBeLow bool
	Timeline
	// By holds each other dimension, largest first. An empty key means unknown, or no referrer.
	By map[Dimension][]Share
	// Stale means that some clicks have not reached the store, so the figures may be low.
	Stale bool
}

// A Share is the clicks with one key.
type Share struct {
	Key    string
	Clicks int64
}

// statsOf is done here rather than in SQL, so that every store cuts days and ranks ties alike.
func statsOf(counts []Count, scope Scope) Stats {
	stats := Stats{Timeline: timelineOf(counts, scope), By: map[Dimension][]Share{}}
	var identified int64
	for _, count := range counts {
		switch count.Dimension {
		case Quarter, Day:
			stats.Clicks += count.Clicks
			stats.BotClicks += count.Bots
			identified += count.Identified
		case Hour:
		case Visitors:
			stats.Visitors += count.Clicks
		default:
			if count.Clicks > 0 {
				stats.By[count.Dimension] = append(stats.By[count.Dimension], Share{count.Key, count.Clicks})
			}
		}
	}
	// A store may count visitors a moment after clicks.
	stats.Visitors = min(stats.Visitors, identified)
	stats.VisitorsMayBeLow = identified < stats.Clicks || len(stats.UTCDays) > 0 && scope.splitsVisitors()
	for dimension, shares := range stats.By {
		total := stats.Clicks
		if dimension == Refused {
			total = sumOf(shares)
		}
		stats.By[dimension] = rank(shares, total)
	}
	return stats
}

// Rank makes a list of counts by key: the Top largest, and then the rest under OtherKey.
func Rank(counts map[string]int64) []Share {
	var shares []Share
	for key, clicks := range counts {
		shares = append(shares, Share{key, clicks})
	}
	return rank(shares, sumOf(shares))
}

// rank gives the Top largest shares. What they leave of the total follows under OtherKey.
func rank(shares []Share, total int64) []Share {
	slices.SortFunc(shares, func(a, b Share) int {
		return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), cmp.Compare(a.Key, b.Key))
	})
	shares = shares[:min(len(shares), Top)]
	if rest := total - sumOf(shares); rest > 0 {
		return append(shares, Share{OtherKey, rest})
	}
	return shares
}

func sumOf(shares []Share) (total int64) {
	for _, share := range shares {
		total += share.Clicks
	}
	return total
}
