package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
)

func (s *server) getLink(ctx context.Context, r request) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	at, err := r.timeParameter("at")
	if err != nil {
		return response{}, err
	}
	if at.IsZero() && r.URL.Query().Has("at") {
		return response{}, domain.InvalidValue("at", "must not be empty; leave it out for the present")
	}
	if at.IsZero() {
		link, err := s.Audit.Link(ctx, r.caller, code)
		return s.linkResponse(http.StatusOK, link), err
	}
	link, err := s.Audit.LinkAt(ctx, r.caller, code, at)
	return response{status: http.StatusOK, body: s.linkAsOf(link, at)}, err
}

func (s *server) listLinks(ctx context.Context, r request) (response, error) {
	limit, limitErr := r.limit()
	filter, filterErr := params.LinkFilter(r.parameter, r.caller)
	if err := errors.Join(limitErr, filterErr); err != nil {
		return response{}, err
	}
	now := time.Now()
	page, err := s.Dashboard.Links(ctx, r.caller, filter, r.parameter("cursor"), limit, now)
	if err != nil {
		return response{}, err
	}
	var totals map[domain.Code]int64
	if s.Clicks != nil {
		totals, _ = s.Clicks.Totals(ctx, r.caller, page.Items) // With the click store down, the list goes out without them.
	}
	return listResponse(page, func(link domain.Link) linkJSON {
		shown := s.linkAsOf(link, now)
		if total, known := totals[link.Code]; known {
			shown.Clicks = &total
		}
		return shown
	}), nil
}
