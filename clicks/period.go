package clicks

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"linkledger/domain"
)

const oneDay = 24 * time.Hour

// A Period is a span of time, with the zone in which its days are cut. It includes its start, but not its end.
type Period struct {
	Zone       *time.Location
	Start, End time.Time
	// StartDay and EndDay are UTC midnights. They stand in for Start and End where only days' totals remain.
	StartDay, EndDay time.Time
}

// Holds reports whether a single click's time is in the period.
func (p *Period) Holds(at time.Time) bool { return !at.Before(p.Start) && at.Before(p.End) }

// daysCut gives the UTC days of which the period has only a part. An open start cuts none.
func (p *Period) daysCut() (days []time.Time) {
	for _, bound := range []time.Time{p.Start, p.End} {
		day := bound.Truncate(oneDay)
		if !day.Equal(bound) && day.UnixMilli() > year2000 && !slices.ContainsFunc(days, day.Equal) {
			days = append(days, day)
		}
	}
	return days
}

// ParsePeriod reads from, to and tz, any of which may be empty. A date means that whole day
// in the zone. A time is exact; of the days that are only totals, it takes those that begin in the span.
func ParsePeriod(from, to, tz string) (Period, error) {
	zone, err := time.LoadLocation(cmp.Or(tz, "UTC"))
	if err != nil || tz == "Local" {
		return Period{}, domain.InvalidValue("tz", "must name an IANA time zone, such as Europe/Berlin")
	}
	p := Period{Zone: zone}
	p.Start, p.StartDay, err = parseBound("from", cmp.Or(from, "2000-01-01"), zone, 0)
	if err != nil {
		return Period{}, err
	}
	p.End, p.EndDay, err = parseBound("to", cmp.Or(to, "2100-01-01"), zone, 1)
	if err != nil {
		return Period{}, err
	}
	if !p.Start.Before(p.End) {
		return Period{}, domain.InvalidValue("to", "must not be before from")
	}
	return p, nil
}

// parseBound reads one end of a period, as an exact time and as a UTC midnight. addDays is added to a date: a period
// that includes its last day ends when the next day begins.
func parseBound(field, text string, zone *time.Location, addDays int) (exact, day time.Time, err error) {
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		day = date.AddDate(0, 0, addDays)
		exact = time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
		if exact.Day() != day.Day() {
			_, exact = exact.ZoneBounds() // The clocks went forward at midnight, so the day begins when they did.
		}
		return clamp(exact), clamp(day), nil
	}
	// In a query string, an unescaped + in the zone's offset arrives as a space.
	exact, err = time.Parse(time.RFC3339Nano, strings.ReplaceAll(text, " ", "+"))
	if err != nil {
		return exact, day, domain.InvalidValue(field, "must be a date such as 2030-01-31, or an RFC 3339 time")
	}
	exact = roundUp(exact, time.Millisecond)
	return clamp(exact), clamp(roundUp(exact, oneDay)), nil
}

func roundUp(t time.Time, unit time.Duration) time.Time { return t.Add(unit - 1).Truncate(unit) }

// clamp keeps a time inside what every store can compare. No click is outside that.
func clamp(t time.Time) time.Time {
	const last = 4_200_000_000 - 4_200_000_000%86_400
	return time.UnixMilli(min(max(t.UnixMilli(), 0), last*1000)).UTC()
}
