package redirect

import (
	"net/http"

	"linkledger/domain"
	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
	"linkledger/readmodels/resolution"
)

func (h *Handler) show(status int, page pages.Name, view pages.View) Reply {
	return Reply{Status: status, Page: h.Pages.Render(status, page, view)}
}

// preview shows everywhere that an open link leads. Of a link that is not open, it shows only the fallback.
func (h *Handler) preview(link *resolution.Route, visit domain.Visit) Reply {
	view := pages.View{Code: link.Code, Destination: visit.URL}
	if leads := link.Leads(); len(leads) > 1 && !visit.IsFallback {
		view.Leads = leads
	}
	return h.show(http.StatusOK, pages.Preview, view)
}

// refuse says why a link leads nowhere.
func (h *Handler) refuse(link *resolution.Route, visit domain.Visit) Reply {
	status := problem.VisitStatus(visit, link.Permanent)
	switch visit.Status {
	case domain.StatusBlocked:
		reply := h.show(status, pages.Blocked, pages.View{Code: link.Code, Blocks: link.Blocks()})
		reply.Page.Header.Set("Link", "<"+h.BaseURL+`/>; rel="blocked-by"`)
		return reply
	case domain.StatusScheduled:
		return h.show(status, pages.Scheduled, pages.View{Code: link.Code, StartsAt: link.StartsAt})
	case domain.StatusActive:
		// Only a damaged event can leave an open link with no destination.
		return h.show(http.StatusServiceUnavailable, pages.Unavailable, pages.View{})
	}
	return h.show(status, pages.Gone, pages.View{Code: link.Code, Status: visit.Status})
}

func (h *Handler) fail(r *Request, err error) Reply {
	failure := problem.From(err)
	switch {
	case failure.Status == http.StatusNotFound:
		return h.show(failure.Status, pages.NotFound, pages.View{})
	case failure.Status == http.StatusTooManyRequests:
		reply := h.show(failure.Status, pages.SlowDown, pages.View{})
		failure.SetLimitHeaders(reply.Page.Header)
		return reply
	case r.Client.Context().Err() == nil:
		h.failureLog.Do(func() { h.Logger.Warn("answering visits with 503", "error", err) })
	}
	return h.show(failure.Status, pages.Unavailable, pages.View{})
}
