package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/language/display"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/queries"
)

// breakdownLength is how many rows of a breakdown are shown before the rest are folded away.
const breakdownLength = 6

// A span is a period that ends today. One of no days is all time.
type span struct {
	Value, Label string
	days         int
}

var spans = []span{{"7d", "7 days", 7}, {"30d", "30 days", 30}, {"90d", "90 days", 90}, {"all", "All time", 0}}

type statsData struct {
	queries.Stats
	Spans []span
	Span  span
	Chart chart
	// Breakdowns leaves out those with nothing in them.
	Breakdowns []breakdown
	// Problem says why there are no figures. The rest of a page does not wait for the click store.
	Problem string
	failure error
}

type breakdown struct {
	Title      string
	Rows, More []share
}

type share struct {
	Label, Percent string
	Clicks         int64
	// Width is against the largest share, for a bar.
	Width string
	Code  domain.Code
}

type statsPage struct {
	Stats *statsData
	Code  domain.Code
}

func (s *server) showStats(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayReadStats(); err != nil {
		return nil, err
	}
	data := statsPage{}
	shown := page{view: "stats", Title: "Statistics", Section: "/stats", Data: &data}
	if text := r.parameter("link"); text != "" {
		code, err := s.Queries.ResolveShortURL(text, r.Host)
		if err != nil {
			r.form.fail(err)
		} else if stats := s.linkStats(ctx, r, code); errors.Is(stats.failure, domain.ErrLinkNotFound) {
			r.form.fail(
				domain.InvalidValue(
					"link", "is not one whose statistics you can see; capital and small letters differ",
				),
			)
		} else {
			data.Code, data.Stats = code, stats
		}
		return shown, nil
	}
	data.Stats = s.stats(ctx, r, func(ctx context.Context, period queries.Period) (queries.Stats, error) {
		return s.Queries.AccountStats(ctx, r.caller, "", period)
	})
	return shown, nil
}

func (s *server) linkStats(ctx context.Context, r *request, code domain.Code) *statsData {
	return s.stats(ctx, r, func(ctx context.Context, period queries.Period) (queries.Stats, error) {
		return s.Queries.LinkStats(ctx, r.caller, code, period)
	})
}

func (s *server) stats(
	ctx context.Context, r *request, query func(context.Context, queries.Period) (queries.Stats, error),
) *statsData {
	data := &statsData{Spans: spans, Span: spans[1]}
	if i := slices.IndexFunc(spans, func(s span) bool { return s.Value == r.parameter("period") }); i >= 0 {
		data.Span = spans[i]
	}
	today, from := dateOf(time.Now().In(r.zone)), ""
	if data.Span.days > 0 {
		from = today.AddDate(0, 0, 1-data.Span.days).Format(time.DateOnly)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout/4)
	defer cancel()
	var err error
	data.Stats, err = query(ctx, queries.Period{From: from, Zone: r.zone.String()})
	if err != nil {
		if !errors.As(err, new(*domain.Refusal)) {
			s.Logger.WarnContext(ctx, "showing a page without its statistics", "error", err)
		}
		return &statsData{Problem: sentence(problem.From(err).Detail), failure: err}
	}
	data.Chart = newChart(data.ByDay, data.Span.days, today)
	for _, kind := range []struct {
		title     string
		dimension clicks.Dimension
	}{
		{"Top links", clicks.ByLink}, {"Referrers", clicks.ByReferrer}, {"Countries", clicks.ByCountry},
		{"Devices", clicks.ByDevice}, {"Browsers", clicks.ByBrowser}, {"Operating systems", clicks.ByOS},
	} {
		if rows := sharesOf(data.Stats, kind.dimension); len(rows) > 0 {
			cut := min(len(rows), breakdownLength)
			data.Breakdowns = append(data.Breakdowns, breakdown{Title: kind.title, Rows: rows[:cut], More: rows[cut:]})
		}
	}
	return data
}

func sharesOf(stats queries.Stats, dimension clicks.Dimension) []share {
	var largest int64
	for _, counted := range stats.By[dimension] {
		largest = max(largest, counted.Clicks)
	}
	var rows []share
	for _, counted := range stats.By[dimension] {
		row := share{
			Label: keyLabel(dimension, counted.Key), Clicks: counted.Clicks, Width: percent(counted.Clicks, largest),
			Percent: fmt.Sprintf("%.0f%%", 100*float64(counted.Clicks)/float64(max(stats.Clicks, 1))),
		}
		if dimension == clicks.ByLink {
			row.Code = domain.Code(counted.Key)
		}
		rows = append(rows, row)
	}
	return rows
}

func keyLabel(dimension clicks.Dimension, key string) string {
	switch {
	case key == "" && dimension == clicks.ByReferrer:
		return "Direct, or not sent"
	case key == "":
		return "Unknown"
	case key == clicks.OtherKey:
		return "All others"
	case dimension == clicks.ByDevice && key == string(clicks.TV):
		return "TV"
	case dimension == clicks.ByDevice:
		return words(key)
	case dimension == clicks.ByCountry:
		if region, err := language.ParseRegion(key); err == nil {
			return cmp.Or(display.English.Regions().Name(region), key)
		}
	}
	return key
}
