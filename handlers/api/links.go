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
	totals, fault := s.clickTotals(ctx, r.caller, page.Items)
	list := linkListJSON{ClickTotals: fault}
	list.NextCursor = orNull(page.Next)
	list.Items = showAll(page.Items, func(link domain.Link) linkJSON {
		shown := s.linkAsOf(link, now)
		if total, known := totals[link.Code]; known {
			shown.Clicks = &total
		}
		return shown
	})
	return response{status: http.StatusOK, body: list, stale: page.Stale}, nil
}

type linkListJSON struct {
	listJSON[linkJSON]
	ClickTotals totalsFault `json:"clickTotals,omitempty"`
}

// A totalsFault says what is wrong with the click totals of a list. It is empty if nothing is.
type totalsFault string

const (
	totalsStale       totalsFault = "stale"
	totalsUnavailable totalsFault = "unavailable"
)

// clickTotals never fails: with the click store down, the list goes out without them.
func (s *server) clickTotals(
	ctx context.Context, caller domain.Caller, links []domain.Link,
) (map[domain.Code]int64, totalsFault) {
	if s.Clicks == nil {
		return nil, ""
	}
	totals, err := s.Clicks.Totals(ctx, caller, links)
	switch {
	case err != nil:
		return nil, totalsUnavailable
	case totals.Stale:
		return totals.ByCode, totalsStale
	}
	return totals.ByCode, ""
}
