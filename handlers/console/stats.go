package console

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/handlers/problem"
	"linkledger/queries"
)

// A statsRequest is what a page of statistics, or its download, is about.
type statsRequest struct {
	// query has only the parameters of statistics. Every link on the page starts from it.
	query url.Values
	// Code is empty for the links of an owner, or of everyone.
	Code  domain.Code
	Range dateRange
}

type statsData struct {
	statsRequest
	queries.Stats
	// Before is the period of the same length before this one. It is nil for all time.
	Before *queries.Stats
	Spans  []span
	Chart  chart
	// Breakdowns leaves out those with nothing in them.
	Breakdowns []breakdown
	// Problem says why there are no figures. The rest of a page does not wait for the click store.
	Problem string
	failure error
}

type statsPage struct {
	// Stats is nil if what was asked for is refused.
	Stats *statsData
	statsRequest
}

var errNoSuchStats = domain.InvalidValue("link",
	"is not one whose statistics you can see; capital and small letters differ")

// readStatsRequest reads the address of the page of statistics.
func (s *server) readStatsRequest(ctx context.Context, r *request) (statsRequest, error) {
	asked := statsRequest{query: url.Values{}}
	for _, name := range append(params.StatsFilters(), "link", "owner", "period", "from", "to", "interval") {
		if value := r.parameter(name); value != "" {
			asked.query.Set(name, value)
		}
	}
	var rangeErr, linkErr error
	asked.Range, rangeErr = rangeOf(asked.query, dateOf(time.Now().In(r.zone)))
	if text := asked.query.Get("link"); text != "" {
		asked.Code, linkErr = s.Queries.ResolveShortURL(ctx, text, r.Host)
	}
	return asked, errors.Join(rangeErr, linkErr)
}

func (s *server) showStats(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.MayReadStats(); err != nil {
		return nil, err
	}
	asked, err := s.readStatsRequest(ctx, r)
	data := statsPage{statsRequest: asked}
	if err == nil {
		data.Stats = s.stats(ctx, r, asked)
		err = refusalOfInput(data.Stats.failure)
	}
	if err != nil {
		r.form.fail(err)
		data.Stats = nil
		data.Code = ""
	}
	return page{view: "stats", Title: "Statistics", Section: "/stats", Data: data}, nil
}

// refusalOfInput gives the failure of a count if that lies in what was typed, and else nil.
func refusalOfInput(failure error) error {
	if errors.Is(failure, domain.ErrLinkNotFound) {
		return errNoSuchStats
	}
	if refusal, refused := errors.AsType[*domain.Refusal](failure); refused && refusal.Kind == domain.Invalid {
		return failure
	}
	return nil
}

// linkStats gives the statistics on a link's own page. That has only a choice of periods, and its rows lead to the
// page of statistics.
func (s *server) linkStats(ctx context.Context, r *request, code domain.Code) *statsData {
	query := url.Values{"link": {string(code)}}
	if period := r.parameter("period"); period != "" {
		query.Set("period", period)
	}
	days, _ := rangeOf(query, dateOf(time.Now().In(r.zone))) // Only dates can be refused.
	return s.stats(ctx, r, statsRequest{query: query, Code: code, Range: days})
}

// stats counts what a page asks for. If that fails, the data says why.
func (s *server) stats(ctx context.Context, r *request, asked statsRequest) *statsData {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout/2)
	defer cancel()
	data := &statsData{statsRequest: asked, Spans: spans}
	var err error
	data.Stats, err = s.count(ctx, r, asked, asked.Range)
	if err != nil {
		if !errors.As(err, new(*domain.Refusal)) {
			s.Logger.WarnContext(ctx, "showing a page without its statistics", "error", err)
		}
		return &statsData{Problem: sentence(problem.From(err).Detail), failure: err}
	}
	// The page is still of use without the comparison, if the time has run out.
	if asked.Range.Days() > 0 {
		if before, err := s.count(ctx, r, asked, asked.Range.before(time.Now().In(r.zone))); err == nil {
			data.Before = &before
		}
	}
	data.Chart = newChart(data.Stats, asked.Range)
	data.Breakdowns = s.breakdownsOf(data.Stats, asked)
	return data
}

func (s *server) count(ctx context.Context, r *request, asked statsRequest, days dateRange) (queries.Stats, error) {
	if asked.Code != "" {
		return s.Queries.LinkStats(ctx, r.caller, asked.Code, asked.input(days, r.zone))
	}
	return s.Queries.AccountStats(ctx, r.caller, asked.query.Get("owner"), asked.input(days, r.zone))
}

func (a statsRequest) input(days dateRange, zone *time.Location) queries.StatsInput {
	return queries.StatsInput{
		Period:      days.in(zone),
		Interval:    days.intervalFor(a.query.Get("interval")),
		StatsFilter: params.StatsFilter(a.query.Get),
	}
}

// Query gives the page's query with some parameters changed, each a name and then a value. No value removes one.
func (a statsRequest) Query(changes ...string) string {
	query := maps.Clone(a.query)
	for i := 0; i+1 < len(changes); i += 2 {
		query.Del(changes[i])
		if changes[i+1] != "" {
			query.Set(changes[i], changes[i+1])
		}
	}
	return "?" + query.Encode()
}

// Kept gives the parameters that a form must send again, to change only those that it names.
func (a statsRequest) Kept(changed ...string) url.Values {
	query := maps.Clone(a.query)
	for _, name := range changed {
		query.Del(name)
	}
	return query
}

// IsSpan reports whether a span is the one that is shown.
func (a statsRequest) IsSpan(value string) bool { return a.Range.span == value }

// changeText compares a figure with that of the period before.
func changeText(now, before int64) string {
	switch {
	case now == before:
		return "The same as before"
	case before == 0:
		return "Up from 0"
	case now > before:
		return fmt.Sprintf("Up %.0f%% from %s", 100*float64(now-before)/float64(before), number(before))
	}
	return fmt.Sprintf("Down %.0f%% from %s", 100*float64(before-now)/float64(before), number(before))
}
