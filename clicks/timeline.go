package clicks

import (
	"maps"
	"slices"
	"strconv"
	"time"
)

// A Timeline divides clicks by time. Its lists are in order of time, and leave out what has no clicks.
type Timeline struct {
	ByDay []Share
	// UTCDays are the days of ByDay for which only UTC totals remain, whatever zone was asked for.
	UTCDays []string
	// CutDays are such days in which the period begins or ends. Each is counted whole or not at all, so the figures are
	// not exactly the period's.
	CutDays []string
	// ByHour is made only for an Hourly scope. A key is the hour's start, as an RFC 3339 time in the zone.
	ByHour []Share
	// DaysWithoutHours are the UTCDays with clicks that ByHour lacks, since their totals were kept without hours.
	DaysWithoutHours []string
}

func timelineOf(counts []Count, scope Scope) Timeline {
	var timeline Timeline
	days := map[string]int64{}
	// hours is by Unix seconds. withoutHour is, for each UTC day, its totals less their hours.
	hours := map[int64]int64{}
	withoutHour := map[string]int64{}
	for _, count := range counts {
		if count.Clicks == 0 {
			continue
		}
		switch count.Dimension {
		case Quarter:
			start := timeOf(count.Key).In(scope.Zone)
			days[start.Format(time.DateOnly)] += count.Clicks
			hours[start.Unix()-int64(start.Minute())*60] += count.Clicks
		case Day:
			date := timeOf(count.Key).Format(time.DateOnly)
			days[date] += count.Clicks
			withoutHour[date] += count.Clicks
			timeline.UTCDays = append(timeline.UTCDays, date)
		case Hour:
			start := timeOf(count.Key)
			hours[start.Unix()] += count.Clicks
			withoutHour[start.Format(time.DateOnly)] -= count.Clicks
		}
	}
	slices.Sort(timeline.UTCDays)
	for _, date := range slices.Sorted(maps.Keys(days)) {
		timeline.ByDay = append(timeline.ByDay, Share{date, days[date]})
	}
	if !scope.Hourly {
		return timeline
	}
	for _, start := range slices.Sorted(maps.Keys(hours)) {
		key := time.Unix(start, 0).In(scope.Zone).Format(time.RFC3339)
		timeline.ByHour = append(timeline.ByHour, Share{key, hours[start]})
	}
	for _, date := range timeline.UTCDays {
		if withoutHour[date] > 0 {
			timeline.DaysWithoutHours = append(timeline.DaysWithoutHours, date)
		}
	}
	return timeline
}

// timeOf reads a key of Quarter, Day or Hour.
func timeOf(key string) time.Time {
	seconds, _ := strconv.ParseInt(key, 10, 64)
	return time.Unix(seconds, 0).UTC()
}

func keyOf(start time.Time) string { return strconv.FormatInt(start.Unix(), 10) }
