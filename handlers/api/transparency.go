package api

import (
	"context"
	"net/http"

	"linkledger/domain"
	"linkledger/wire"
)

func (s *server) getTransparency(ctx context.Context, r request) (response, error) {
	found, err := s.Queries.Transparency(ctx, r.caller, r.period())
	if err != nil {
		return response{}, err
	}
	shown := wire.NewTransparency(found.Transparency, found.From, found.To)
	switch r.parameter("format") {
	case "", "json":
		return response{status: http.StatusOK, body: shown, stale: found.Stale}, nil
	case "csv":
		return response{status: http.StatusOK, body: csvBody(shown.CSV()), stale: found.Stale}, nil
	}
	return response{}, domain.InvalidValue("format", "must be json or csv")
}
