package handlers

import (
	"context"
	"net/http"

	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
	"linkledger/handlers/redirect"
)

// NotServed gives a router that answers 503 for everything which depends on the log. The cause is not
// in the answers, since it names the operator's stores.
func (rt Router) NotServed() *Router {
	refusal := problem.New(http.StatusServiceUnavailable, "log-not-served", "",
		"the log has gone back in time, or its restore has not finished, so nothing is read or changed; "+
			"the server's log has the cause and the way out")
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		rt.Pages.Write(w, http.StatusServiceUnavailable, pages.Unavailable, pages.View{})
	})
	rt.API = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { refusal.Write(w) })
	rt.Console = page
	rt.Visits = noVisits{rt.Pages}
	rt.Ready = func(context.Context) error { return refusal }
	return &rt
}

// noVisits answers every visit with 503.
type noVisits struct {
	pages *pages.Pages
}

func (n noVisits) Answer(*redirect.Request) redirect.Reply {
	const status = http.StatusServiceUnavailable
	return redirect.Reply{Status: status, Page: n.pages.Render(status, pages.Unavailable, pages.View{})}
}
