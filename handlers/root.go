package handlers

import (
	"net/http"

	"linkledger/domain"
	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
)

// serveRoot answers a visit with no path. On another short domain than the default one, only that domain's own root
// redirect applies, since the console and the operator's site may belong to another brand.
func (rt *Router) serveRoot(w http.ResponseWriter, r *http.Request) {
	location := rt.Root
	if rt.ShortDomains != nil {
		reached, err := rt.ShortDomains.Current(r.Context(), r.Host)
		switch {
		case err != nil:
			rt.Pages.Write(w, http.StatusServiceUnavailable, pages.Unavailable, pages.View{})
			return
		case reached.RootRedirect != "":
			location = string(reached.RootRedirect)
		case reached.Name != domain.DefaultShortDomain:
			rt.Pages.Write(w, http.StatusNotFound, pages.NotFound, pages.View{})
			return
		}
	}
	problem.SetHeaders(w.Header(), http.StatusFound)
	w.Header().Set("Location", location)
	w.WriteHeader(http.StatusFound)
}
