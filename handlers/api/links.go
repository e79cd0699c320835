package api

import (
	"cmp"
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
	at, atErr := r.pastTime()
	visitor, isAsked, visitorErr := params.Visitor(r.parameter)
	if err := cmp.Or(atErr, visitorErr); err != nil {
		return response{}, err
	}
	if !at.IsZero() {
		link, err := s.Queries.LinkAt(ctx, r.caller, code, at)
		shown := s.showLinkAt(link, at)
		shown.Visit = wire.NewVisit(link, visitor, at)
		return okResponse(shown), err
	}
	link, err := s.Queries.Link(ctx, r.caller, code)
	if err != nil {
		return response{}, err
	}
	now := time.Now()
	shown, err := s.showWithVisits(ctx, r.caller, now, link)
	if isAsked {
		shown[0].Visit = wire.NewVisit(link, visitor, now)
	}
	return response{status: http.StatusOK, body: shown[0], etag: etagOf(link.Revision)}, err
}

// showWithVisits shows links as they are at present, with the visits that have been taken under their limits.
func (s *server) showWithVisits(
	ctx context.Context, caller domain.Caller, now time.Time, links ...domain.Link,
) ([]wire.Link, error) {
	taken, err := s.Queries.VisitsTaken(ctx, caller, links...)
	return wire.Map(links, func(link domain.Link) wire.Link {
		shown := s.showLinkAt(link, now)
		if visits, known := taken[link.Code]; known {
			shown.VisitsTaken = &visits
		}
		return shown
	}), err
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
	if filter.ExternalID == "" && r.URL.Query().Has("externalId") {
		return response{}, queries.ErrExternalIDEmpty
	}
	page, err := s.Queries.Links(ctx, r.caller, filter, paging)
	if err != nil {
		return response{}, err
	}
	if !at.IsZero() {
		// Totals and visits are today's, and would be taken for those of the time.
		showThen := func(link domain.Link) wire.Link { return s.showLinkAt(link, page.AsOf) }
		return listResponse(page.Page, showThen), nil
	}
	links, err := s.showWithVisits(ctx, r.caller, page.AsOf, page.Items...)
	totals := s.Queries.ClickTotals(ctx, r.caller, page)
	for i, link := range links {
		if total, known := totals.ByCode[link.Code]; known {
			links[i].Clicks = &total
		}
	}
	list := wire.LinkList{List: wire.NewList(links, page.Next), ClickTotals: faultOf(totals)}
	return response{status: http.StatusOK, body: list, stale: page.Stale}, err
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

func (s *server) listTags(ctx context.Context, r request, paging queries.Paging) (response, error) {
	page, err := s.Queries.Tags(ctx, r.caller, r.parameter("owner"), paging)
	show := func(count queries.TagCount) wire.TagCount { return wire.TagCount{Tag: count.Tag, Count: count.Links} }
	return listResponse(page, show), err
}

// resolveShortURL lets a client, which cannot know which addresses are ours, turn a short URL into a code.
func (s *server) resolveShortURL(ctx context.Context, r request) (response, error) {
	code, err := s.Queries.ResolveShortURL(ctx, r.parameter("link"), r.Host)
	return okResponse(wire.Resolved{Code: code}), err
}
