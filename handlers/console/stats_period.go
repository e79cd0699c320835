package console

import (
	"cmp"
	"errors"
	"net/url"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/queries"
)

const (
	// A period of up to maxHourlyDays can be shown by the hour, and one of up to usualHourlyDays is, unless asked.
	maxHourlyDays   = 14
	usualHourlyDays = 2
)

// A span is a period that ends today. One of no days is all time.
type span struct {
	Value, Label string
	days         int
}

var spans = []span{
	{"today", "Today", 1}, {"7d", "7 days", 7}, {"30d", "30 days", 30}, {"90d", "90 days", 90}, {"all", "All time", 0},
}

var usualSpan = spans[2]

// A dateRange is the days that a page of statistics shows, both included, as dateOf gives them.
// first is zero if it is open at that end.
type dateRange struct {
	first, last time.Time
	// span is the Value of the span that it came from. It is empty for dates that a person chose.
	span string
	// until, unless it is zero, ends the range sooner than its last day does.
	until time.Time
}

// rangeOf reads the parameters from and to or, without them, period.
func rangeOf(query url.Values, today time.Time) (dateRange, error) {
	if query.Get("from") == "" && query.Get("to") == "" {
		chosen := usualSpan
		if i := slices.IndexFunc(spans, func(s span) bool { return s.Value == query.Get("period") }); i >= 0 {
			chosen = spans[i]
		}
		found := dateRange{last: today, span: chosen.Value}
		if chosen.days > 0 {
			found.first = today.AddDate(0, 0, 1-chosen.days)
		}
		return found, nil
	}
	first, firstErr := parseDate("from", query.Get("from"))
	last, lastErr := parseDate("to", query.Get("to"))
	return dateRange{first: first, last: cmp.Or(last, today)}, errors.Join(firstErr, lastErr)
}

// parseDate gives the zero time for no text.
func parseDate(field, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	date, err := time.Parse(time.DateOnly, text)
	if err != nil || date.Year() < 2000 || date.Year() >= 2100 {
		return time.Time{}, domain.InvalidValue(field, "must be a date of this century, such as 2030-01-31")
	}
	return date, nil
}

// Days is 0 for a range that is open.
func (d dateRange) Days() int {
	if d.first.IsZero() {
		return 0
	}
	return int(d.last.Sub(d.first).Hours()/24) + 1
}

// before gives as many days, just before these. If these have not ended by now, it ends as far in, so that like is
// compared with like.
func (d dateRange) before(now time.Time) dateRange {
	earlier := dateRange{first: d.first.AddDate(0, 0, -d.Days()), last: d.first.AddDate(0, 0, -1)}
	if today := dateOf(now); !today.After(d.last) && !today.Before(d.first) {
		earlier.until = now.AddDate(0, 0, -d.Days())
	}
	return earlier
}

// CanShowHours reports whether a chart has room for each hour.
func (d dateRange) CanShowHours() bool { return d.Days() > 0 && d.Days() <= maxHourlyDays }

// intervalFor gives the one to use, given the one that was asked for.
func (d dateRange) intervalFor(asked string) string {
	if d.CanShowHours() && (asked == "hour" || asked == "" && d.Days() <= usualHourlyDays) {
		return "hour"
	}
	return "day"
}

// From gives the first date, or "".
func (d dateRange) From() string {
	if d.first.IsZero() {
		return ""
	}
	return d.first.Format(time.DateOnly)
}

// To gives the last date, or the time at which the range ends sooner.
func (d dateRange) To() string {
	if !d.until.IsZero() {
		return d.until.Add(time.Second).Format(time.RFC3339)
	}
	return d.last.Format(time.DateOnly)
}

func (d dateRange) in(zone *time.Location) queries.Period {
	return queries.Period{From: d.From(), To: d.To(), Zone: zone.String()}
}
