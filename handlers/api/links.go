package api

import (
	"context"
	"net/http"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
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
		link, err := s.Queries.Link(ctx, r.caller, code)
		return s.linkResponse(http.StatusOK, link), err
	}
	link, err := s.Queries.LinkAt(ctx, r.caller, code, at)
	return response{status: http.StatusOK, body: s.linkAsOf(link, at)}, err
}

func (s *server) listLinks(ctx context.Context, r request) (response, error) {
	paging, err := r.paging()
	if err != nil {
		return response{}, err
	}
	page, err := s.Queries.Links(ctx, r.caller, params.LinkFilter(r.parameter), paging)
	if err != nil {
		return response{}, err
	}
	totals := s.Queries.ClickTotals(ctx, r.caller, page.Items)
	list := linkListJSON{ClickTotals: faultOf(totals)}
	list.NextCursor = orNull(page.Next)
	list.Items = showAll(page.Items, func(link domain.Link) linkJSON {
		shown := s.linkAsOf(link, page.AsOf)
		if total, known := totals.ByCode[link.Code]; known {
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

func faultOf(totals queries.ClickTotals) totalsFault {
	switch {
	case totals.Unavailable:
		return totalsUnavailable
	case totals.Stale:
		return totalsStale
	}
	return ""
}
