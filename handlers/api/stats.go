package api

import (
	"context"
	"io"
	"net/http"
	"slices"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/handlers/internal/clickcsv"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
	"linkledger/wire"
)

// pickingClicks gives the parameters that pick clicks, and some others.
func pickingClicks(others ...string) []string {
	return slices.Concat([]string{"from", "to", "tz"}, others, params.StatsFilters())
}

func (r request) period() queries.Period {
	return queries.Period{From: r.parameter("from"), To: r.parameter("to"), Zone: r.parameter("tz")}
}

func (r request) statsInput() queries.StatsInput {
	return queries.StatsInput{
		Period: r.period(), Interval: r.parameter("interval"), StatsFilter: params.StatsFilter(r.parameter),
	}
}

func (s *server) getLinkStats(ctx context.Context, r request) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	stats, err := s.Queries.LinkStats(ctx, r.caller, code, r.statsInput())
	shown := showStats(stats)
	shown.ImportedClicks = &stats.ImportedClicks
	return response{status: http.StatusOK, body: shown, stale: stats.Stale}, err
}

func (s *server) getAccountStats(ctx context.Context, r request) (response, error) {
	stats, err := s.Queries.AccountStats(ctx, r.caller, r.parameter("owner"), r.statsInput())
	shown := showStats(stats)
	shown.TopLinks = showShares(stats.By[clicks.ByLink])
	return response{status: http.StatusOK, body: shown, stale: stats.Stale}, err
}

func (s *server) getClicks(ctx context.Context, r request) (response, error) {
	found, err := s.findClicks(ctx, r)
	if err != nil {
		return response{}, err
	}
	if found.Since.Unix() > 0 {
		r.writer.Header().Set("Linkledger-Clicks-Since", found.Since.Format(time.RFC3339))
	}
	body := streamedCSV(func(w io.Writer) error { return clickcsv.Write(ctx, w, found) })
	return response{status: http.StatusOK, body: body, stale: found.Stale}, nil
}

func (s *server) findClicks(ctx context.Context, r request) (queries.SingleClicks, error) {
	link, owner := r.parameter("link"), r.parameter("owner")
	if link == "" {
		return s.Queries.AccountClicks(ctx, r.caller, owner, r.statsInput())
	}
	if owner != "" {
		return queries.SingleClicks{}, domain.InvalidValue("owner", "cannot be given together with link")
	}
	code, err := s.Queries.ResolveShortURL(ctx, link, r.Host)
	if err != nil {
		return queries.SingleClicks{}, err
	}
	return s.Queries.LinkClicks(ctx, r.caller, code, r.statsInput())
}

func showStats(stats queries.Stats) wire.Stats {
	shown := wire.Stats{
		Clicks:           stats.Clicks,
		BotClicks:        stats.BotClicks,
		Visitors:         stats.Visitors,
		VisitorsMayBeLow: stats.VisitorsMayBeLow,
		TimeZone:         stats.Zone.String(),
		UTCDays:          append([]string{}, stats.UTCDays...),
		CutDays:          append([]string{}, stats.CutDays...),
		ByDay:            showShares(stats.ByDay),
		ByReferrer:       showShares(stats.By[clicks.ByReferrer]),
		ByCountry:        showShares(stats.By[clicks.ByCountry]),
		ByCity:           showShares(stats.By[clicks.ByCity]),
		ByDevice:         showShares(stats.By[clicks.ByDevice]),
		ByBrowser:        showShares(stats.By[clicks.ByBrowser]),
		ByOS:             showShares(stats.By[clicks.ByOS]),
		ByTag:            showShares(stats.By[clicks.ByTag]),
		ByCampaign:       showShares(stats.By[clicks.ByCampaign]),
		ByTarget:         showShares(stats.By[clicks.ByTarget]),
		Refused:          showShares(stats.By[clicks.Refused]),
	}
	if stats.Hourly {
		shown.ByHour = showShares(stats.ByHour)
		shown.DaysWithoutHours = append([]string{}, stats.DaysWithoutHours...)
	}
	return shown
}

func showShares(shares []clicks.Share) []wire.Share {
	return wire.Map(shares, func(share clicks.Share) wire.Share { return wire.Share(share) })
}
