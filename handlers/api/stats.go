package api

import (
	"context"
	"net/http"

	"linkledger/clicks"
	"linkledger/queries"
	"linkledger/wire"
)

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

func (r request) period() queries.Period {
	return queries.Period{From: r.parameter("from"), To: r.parameter("to"), Zone: r.parameter("tz")}
}

func showStats(stats queries.Stats) wire.Stats {
	return wire.Stats{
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

func showShares(shares []clicks.Share) []wire.Share {
	return wire.Map(shares, func(share clicks.Share) wire.Share { return wire.Share(share) })
}
