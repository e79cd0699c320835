package api

import (
	"context"
	"net/http"

	"linkledger/clicks"
	"linkledger/queries"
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

func showStats(stats queries.Stats) statsJSON {
	return statsJSON{
		Clicks:     stats.Clicks,
		BotClicks:  stats.BotClicks,
		TimeZone:   stats.Zone.String(),
		UTCDays:    append([]string{}, stats.UTCDays...),
		ByDay:      showShares(stats.ByDay),
		ByReferrer: showShares(stats.By[clicks.ByReferrer]),
		ByCountry:  showShares(stats.By[clicks.ByCountry]),
		ByDevice:   showShares(stats.By[clicks.ByDevice]),
		ByBrowser:  showShares(stats.By[clicks.ByBrowser]),
		ByOS:       showShares(stats.By[clicks.ByOS]),
	}
}

func (r request) period() queries.Period {
	return queries.Period{From: r.parameter("from"), To: r.parameter("to"), Zone: r.parameter("tz")}
}

func (s *server) getLinkStats(ctx context.Context, r request) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	stats, err := s.Queries.LinkStats(ctx, r.caller, code, r.period())
	shown := showStats(stats)
	shown.ImportedClicks = &stats.ImportedClicks
	return response{status: http.StatusOK, body: shown, stale: stats.Stale}, err
}

func (s *server) getAccountStats(ctx context.Context, r request) (response, error) {
	stats, err := s.Queries.AccountStats(ctx, r.caller, r.parameter("owner"), r.period())
	shown := showStats(stats)
	shown.TopLinks = showShares(stats.By[clicks.ByLink])
	return response{status: http.StatusOK, body: shown, stale: stats.Stale}, err
}
