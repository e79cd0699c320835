package redirect

import (
	"net/http"

	"linkledger/domain"
	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
	"linkledger/readmodels/resolution"
)

// show sends a page, and gives its status.
func (h *handler) show(w http.ResponseWriter, status int, page pages.Name, view pages.View) int {
	h.Pages.Write(w, status, page, view)
	return status
}

// preview shows everywhere that an open link leads. Of a link that is not open, it shows only the fallback.
func (h *handler) preview(w http.ResponseWriter, link *resolution.Route, visit domain.Visit) int {
	view := pages.View{Code: link.Code, Destination: visit.URL}
	if leads := link.Leads(); len(leads) > 1 && !visit.IsFallback {
		view.Leads = leads
	}
	return h.show(w, http.StatusOK, pages.Preview, view)
}

// refuse says why a link leads nowhere.
func (h *handler) refuse(w http.ResponseWriter, link *resolution.Route, visit domain.Visit) int {
	status := problem.VisitStatus(visit, link.Permanent)
	switch visit.Status {
	case domain.StatusBlocked:
		w.Header().Set("Link", "<"+h.BaseURL+`/>; rel="blocked-by"`)
		return h.show(w, status, pages.Blocked, pages.View{Code: link.Code, Blocks: link.Blocks()})
	case domain.StatusScheduled:
		return h.show(w, status, pages.Scheduled, pages.View{Code: link.Code, StartsAt: link.StartsAt})
	case domain.StatusActive:
		// Only a damaged event can leave an open link with no destination.
		return h.show(w, http.StatusServiceUnavailable, pages.Unavailable, pages.View{})
	}
	return h.show(w, status, pages.Gone, pages.View{Code: link.Code, Status: visit.Status})
}

func (h *handler) fail(w http.ResponseWriter, r *http.Request, err error) int {
	failure := problem.From(err)
	page := pages.Unavailable
	switch {
	case failure.Status == http.StatusNotFound:
		page = pages.NotFound
	case failure.Status == http.StatusTooManyRequests:
		page = pages.SlowDown
		failure.SetLimitHeaders(w.Header())
	case r.Context().Err() == nil:
		h.failureLog.Do(func() { h.Logger.WarnContext(r.Context(), "answering visits with 503", "error", err) })
	}
	return h.show(w, failure.Status, page, pages.View{})
}
