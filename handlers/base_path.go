package handlers

import "net/http"

// serveBasePath serves the base path with no final slash. Behind a proxy that strips /s, that
// is also how the link /s/s arrives, so it is the root only once no link is known to have that name.
func (rt *Router) serveBasePath(w http.ResponseWriter, r *http.Request) {
	visit := &withoutNotFound{ResponseWriter: w}
	rt.Visits.ServeHTTP(visit, r)
	if visit.notFound {
		clear(w.Header())
		rt.serveRoot(w, r)
	}
}

// withoutNotFound passes on any answer but a 404.
type withoutNotFound struct {
	http.ResponseWriter
	notFound bool
}

func (w *withoutNotFound) WriteHeader(status int) {
	w.notFound = status == http.StatusNotFound
	if !w.notFound {
		w.ResponseWriter.WriteHeader(status)
	}
}

func (w *withoutNotFound) Write(body []byte) (int, error) {
	if w.notFound {
		return len(body), nil
	}
	return w.ResponseWriter.Write(body)
}
