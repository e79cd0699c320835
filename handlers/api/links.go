package api

import (
	"context"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/params"
	"linkledger/queries"
	"linkledger/wire"
)

func (s *server) getLink(ctx context.Context, r request) (response, error) {
	code, err := r.code()
	if err != nil {
		return response{}, err
	}
	if r.URL.Query().Has("at") {
		return s.getPastLink(ctx, r, code)
	}
	link, err := s.Queries.Link(ctx, r.caller, code)
	return s.linkResponse(http.StatusOK, link), err
}

func (s *server) getPastLink(ctx context.Context, r request, code domain.Code) (response, error) {
	at, err := r.pastTime()
	if err != nil {
		return response{}, err
	}
	link, err := s.Queries.LinkAt(ctx, r.caller, code, at)
	return okResponse(wire.NewLink(link, s.BaseURL, at)), err
}

// pastTime gives the time that is asked about, which is zero for the present.
func (r request) pastTime() (time.Time, error) {
	at, err := r.timeParameter("at")
	if err == nil && at.IsZero() && r.URL.Query().Has("at") {
		err = domain.InvalidValue("at", "must not be empty; leave it out for the present")
	}
	return at, err
}

func (s *server) listLinks(ctx context.Context, r request, paging queries.Paging) (response, error) {
	at, err := r.pastTime()
	if err != nil {
		return response{}, err
	}
	filter := params.LinkFilter(r.parameter)
	filter.At = at
	page, err := s.Queries.Links(ctx, r.caller, filter, paging)
	if err != nil {
		return response{}, err
	}
	// Totals are today's, and would be taken for those of the time.
	var totals queries.ClickTotals
	if at.IsZero() {
		totals = s.Queries.ClickTotals(ctx, r.caller, page.Items)
	}
	links := wire.Map(page.Items, func(link domain.Link) wire.Link {
		shown := wire.NewLink(link, s.BaseURL, page.AsOf)
		if total, known := totals.ByCode[link.Code]; known {
			shown.Clicks = &total
		}
		return shown
	})
	list := wire.LinkList{List: wire.NewList(links, page.Next), ClickTotals: faultOf(totals)}
	return response{status: http.StatusOK, body: list, stale: page.Stale}, nil
}

func faultOf(totals queries.ClickTotals) wire.TotalsFault {
	switch {
	case totals.Unavailable:
		return wire.TotalsUnavailable
	case totals.Stale:
		return wire.TotalsStale
	}
	return ""
}

// resolveShortURL lets a client, which cannot know which addresses are ours, turn a short URL into a code.
func (s *server) resolveShortURL(_ context.Context, r request) (response, error) {
	code, err := s.Queries.ResolveShortURL(r.parameter("link"), r.Host)
	return okResponse(wire.Resolved{Code: code}), err
}
