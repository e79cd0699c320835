package api

import (
	"context"
	"net/http"

	"linkledger/clicks"
	"linkledger/handlers/problem"
)

type statsJSON struct {
	Clicks         int64       `json:"clicks"`
	BotClicks      int64       `json:"botClicks"`
	ImportedClicks *int64      `json:"importedClicks,omitempty"`
	TimeZone       string      `json:"timeZone"`
	UTCDays        []string    `json:"utcDays"`
	ByDay          []shareJSON `json:"byDay"`
	ByReferrer     []shareJSON `json:"byReferrer"`
	ByCountry      []shareJSON `json:"byCountry"`
	ByDevice       []shareJSON `json:"byDevice"`
	ByBrowser      []shareJSON `json:"byBrowser"`
	ByOS           []shareJSON `json:"byOs"`
	TopLinks       []shareJSON `json:"topLinks,omitzero"`
}

type shareJSON struct {
	Key    string `json:"key"`
	Clicks int64  `json:"clicks"`
}

func showShares(shares []clicks.Share) []shareJSON {
	return showAll(shares, func(share clicks.Share) shareJSON { return shareJSON(share) })
}

func showStats(stats clicks.Stats, period clicks.Period) statsJSON {
	return statsJSON{
		Clicks:    stats.Clicks,
		BotClicks: stats.BotClicks,
		TimeZone:  period.Zone.String(),
		UTCDays:   append([]string{}, stats.UTCDays...),
		ByDay: showShares(
			stats.ByDay,
		),
		ByReferrer: showShares(stats.By[clicks.ByReferrer]),
		ByCountry:  showShares(stats.By[clicks.ByCountry]),
		ByDevice: showShares(
			stats.By[clicks.ByDevice],
		),
		ByBrowser: showShares(stats.By[clicks.ByBrowser]),
		ByOS:      showShares(stats.By[clicks.ByOS]),
	}
}

func (s *server) period(r request) (clicks.Period, error) {
	if s.Clicks == nil {
		return clicks.Period{}, problem.New(
			http.StatusNotFound, "clicks-off", "", "this server runs with --clicks=off, so it has no statistics",
		)
	}
	return clicks.ParsePeriod(r.parameter("from"), r.parameter("to"), r.parameter("tz"))
}

func (s *server) getLinkStats(ctx context.Context, r request) (response, error) {
	period, err := s.period(r)
	if err != nil {
		return response{}, err
	}
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	stats, err := s.Clicks.OfLink(ctx, r.caller, code, period)
	shown := showStats(stats, period)
	shown.ImportedClicks = &stats.ImportedClicks
	return response{status: http.StatusOK, body: shown, stale: stats.Stale}, err
}

func (s *server) getAccountStats(ctx context.Context, r request) (response, error) {
	period, err := s.period(r)
	if err != nil {
		return response{}, err
	}
	owner, err := r.ownerParameter()
	if err != nil {
		return response{}, err
	}
	stats, err := s.Clicks.OfAccount(ctx, r.caller, owner, period)
	shown := showStats(stats, period)
	shown.TopLinks = showShares(stats.By[clicks.ByLink])
	return response{status: http.StatusOK, body: shown, stale: stats.Stale}, err
}
