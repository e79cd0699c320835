package console

import (
	"context"
	"net/url"
	"time"

	"linkledger/commands"
	"linkledger/queries"
	"linkledger/wire"
)

type transparencyData struct {
	// Figures is nil if the period was refused.
	Figures *queries.Transparency
	// Periods are the usual ones, to pick with one click.
	Periods []namedPeriod
	// HasTimes means that the period was given as instants, which a date field would show as empty.
	HasTimes bool
}

// A namedPeriod has its first and last day, either of which may be empty.
type namedPeriod struct {
	Label, From, To string
}

func usualPeriods(now time.Time) []namedPeriod {
	month := time.Date(now.Year(), now.Month(), 1, 0, 0, 0, 0, time.UTC)
	year := time.Date(now.Year(), time.January, 1, 0, 0, 0, 0, time.UTC)
	between := func(label string, start, end time.Time) namedPeriod {
		lastDay := end.AddDate(0, 0, -1)
		return namedPeriod{Label: label, From: start.Format(time.DateOnly), To: lastDay.Format(time.DateOnly)}
	}
	return []namedPeriod{
		between("This month", month, month.AddDate(0, 1, 0)),
		between("Last month", month.AddDate(0, -1, 0), month),
		between("This year", year, year.AddDate(1, 0, 0)),
		between("Last year", year.AddDate(-1, 0, 0), year),
		{Label: "All time"},
	}
}

// transparencyPeriod takes the zone from the address if it is there, so that a shared page shows the same figures.
func (r *request) transparencyPeriod() queries.Period {
	period := queries.Period{From: r.parameter("from"), To: r.parameter("to"), Zone: r.parameter("tz")}
	if period.Zone == "" {
		period.Zone = r.zone.String()
	}
	return period
}

func (s *server) showTransparency(ctx context.Context, r *request) (reply, error) {
	period := r.transparencyPeriod()
	r.form = newForm("", url.Values{"from": {period.From}, "to": {period.To}, "tz": {period.Zone}})
	found, err := s.Queries.Transparency(ctx, r.caller, period)
	data := transparencyData{Periods: usualPeriods(time.Now().In(r.zone))}
	data.HasTimes = max(len(period.From), len(period.To)) > len(time.DateOnly)
	if err == nil {
		data.Figures = &found
	}
	shown := page{view: "transparency", Title: "Transparency", Section: "/transparency", Stale: found.Stale, Data: data}
	return shown, r.form.failFilter(err)
}

// downloadTransparency refuses stale figures, since a file keeps no warning.
func (s *server) downloadTransparency(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Transparency(ctx, r.caller, r.transparencyPeriod())
	if err == nil && found.Stale {
		err = commands.ErrFinderBehind
	}
	figures := wire.NewTransparency(found.Transparency, found.From, found.To)
	return file{name: "transparency.csv", contentType: wire.CSVType, body: figures.CSV()}, err
}

// waitText gives a median time to a decision in its two largest units.
func waitText(seconds *float64) string {
	if seconds == nil {
		return "No decisions"
	}
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch wait := int(*seconds); {
	case wait >= day:
		return count(wait/day, "day") + ", " + count(wait%day/hour, "hour")
	case wait >= hour:
		return count(wait/hour, "hour") + ", " + count(wait%hour/minute, "minute")
	case wait >= minute:
		return count(wait/minute, "minute") + ", " + count(wait%minute, "second")
	default:
		return count(wait, "second")
	}
}
