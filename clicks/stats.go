package clicks

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"
)

// OtherKey stands for all the keys of a dimension beyond the Top, so that a list still adds up to the total.
const OtherKey = "(other)"

// Stats describe the clicks in a scope. Bots are in BotClicks and nowhere else.
type Stats struct {
	Clicks, BotClicks int64
	// ByDay is in order of date, and leaves out days with no clicks.
	ByDay []Share
	// UTCDays are the days of ByDay for which only UTC totals remain, whatever zone was asked for.
	UTCDays []string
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

// summarise is done here rather than in SQL, so that every store cuts days and ranks ties alike.
func summarise(counts []Count, zone *time.Location) Stats {
	stats := Stats{By: map[Dimension][]Share{}}
	days := map[string]int64{}
	for _, count := range counts {
		if count.Dimension == Quarter || count.Dimension == Day {
			stats.Clicks += count.Clicks
			stats.BotClicks += count.Bots
		}
		if count.Clicks == 0 {
			continue
		}
		switch count.Dimension {
		case Quarter:
			days[dateOf(count.Key, zone)] += count.Clicks
		case Day:
			date := dateOf(count.Key, time.UTC)
			days[date] += count.Clicks
			stats.UTCDays = append(stats.UTCDays, date)
		default:
			stats.By[count.Dimension] = append(stats.By[count.Dimension], Share{count.Key, count.Clicks})
		}
	}
	slices.Sort(stats.UTCDays)
	for _, date := range slices.Sorted(maps.Keys(days)) {
		stats.ByDay = append(stats.ByDay, Share{date, days[date]})
	}
	for dimension, shares := range stats.By {
		stats.By[dimension] = rank(shares, stats.Clicks, dimension != ByLink)
	}
	return stats
}

// dateOf gives the date of a key of Quarter or Day, which is in Unix seconds.
func dateOf(key string, zone *time.Location) string {
	seconds, _ := strconv.ParseInt(key, 10, 64)
	return time.Unix(seconds, 0).In(zone).Format(time.DateOnly)
}

// rank gives the Top largest shares. If withOther, what they leave of the total follows under OtherKey.
func rank(shares []Share, total int64, withOther bool) []Share {
	slices.SortFunc(shares, func(a, b Share) int {
		return cmp.Or(cmp.Compare(b.Clicks, a.Clicks), cmp.Compare(a.Key, b.Key))
	})
	shares = shares[:min(len(shares), Top)]
	for _, share := range shares {
		total -= share.Clicks
	}
	if withOther && total > 0 {
		return append(shares, Share{OtherKey, total})
	}
	return shares
}
