package console

import (
	"context"
	"errors"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/queries"
)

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

type statsPage struct {
	Stats *statsData
	Code  domain.Code
}

func (s *server) showStats(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayReadStats(); err != nil {
		return nil, err
	}
	var data statsPage
	if text := r.parameter("link"); text != "" {
		var err error
		data, err = s.typedLinkStats(ctx, r, text)
		r.form.fail(err)
	} else {
		data.Stats = s.stats(ctx, r, func(ctx context.Context, period queries.Period) (queries.Stats, error) {
			return s.Queries.AccountStats(ctx, r.caller, r.parameter("owner"), period)
		})
	}
	return page{view: "stats", Title: "Statistics", Section: "/stats", Data: data}, nil
}

var errNoSuchStats = domain.InvalidValue("link",
	"is not one whose statistics you can see; capital and small letters differ")

// typedLinkStats gives the statistics of the link whose code or short URL a person typed.
func (s *server) typedLinkStats(ctx context.Context, r *request, text string) (statsPage, error) {
	code, err := s.Queries.ResolveShortURL(r.Context(), text, r.Host)
	if err != nil {
		return statsPage{}, err
	}
	stats := s.linkStats(ctx, r, code)
	if errors.Is(stats.failure, domain.ErrLinkNotFound) {
		return statsPage{}, errNoSuchStats
	}
	return statsPage{Stats: stats, Code: code}, nil
}

func (s *server) linkStats(ctx context.Context, r *request, code domain.Code) *statsData {
	return s.stats(ctx, r, func(ctx context.Context, period queries.Period) (queries.Stats, error) {
		return s.Queries.LinkStats(ctx, r.caller, code, period)
	})
}

// stats runs a query over the span that the page asks for. If that fails, the data says why.
func (s *server) stats(
	ctx context.Context, r *request, query func(context.Context, queries.Period) (queries.Stats, error),
) *statsData {
	data := &statsData{Spans: spans, Span: spans[1]}
	if i := slices.IndexFunc(spans, func(s span) bool { return s.Value == r.parameter("period") }); i >= 0 {
		data.Span = spans[i]
	}
	today := dateOf(time.Now().In(r.zone))
	period := queries.Period{Zone: r.zone.String()}
	if data.Span.days > 0 {
		period.From = today.AddDate(0, 0, 1-data.Span.days).Format(time.DateOnly)
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout/4)
	defer cancel()
	var err error
	data.Stats, err = query(ctx, period)
	if err != nil {
		if !errors.As(err, new(*domain.Refusal)) {
			s.Logger.WarnContext(ctx, "showing a page without its statistics", "error", err)
		}
		return &statsData{Problem: sentence(problem.From(err).Detail), failure: err}
	}
	data.Chart = newChart(data.ByDay, data.Span.days, today)
	data.Breakdowns = breakdownsOf(data.Stats)
	return data
}
