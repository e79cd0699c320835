package handlers

import (
	"net/http"

	"linkledger/handlers/redirect"
	"linkledger/handlers/visitor"
)

// Visits decides what visits are answered.
type Visits interface {
	Answer(request *redirect.Request) redirect.Reply
}

// VisitPath reports whether a GET or HEAD of a path is for Visits alone to answer, and gives the path that they take.
func (rt *Router) VisitPath(path string) (string, bool) {
	if rt.Visits == nil || path == rt.BasePath {
		return "", false
	}
	path = rt.cutBasePath(path)
	return path, partAt(path) == linkPart
}

// serveVisit answers a visit that net/http has read.
func (rt *Router) serveVisit(w http.ResponseWriter, r *http.Request, atBasePath bool) {
	reply := rt.Visits.Answer(&redirect.Request{
		Sender:   visitor.SenderOf(r),
		Method:   r.Method,
		Host:     r.Host,
		Path:     r.URL.Path,
		Query:    r.URL.RawQuery,
		Password: r.PostForm.Get("password"),
		Client:   r,
	})
	// Behind a proxy that strips /s, the link /s/s arrives as the base path with no final slash.
	// So that is the root only once no link is known to have its name.
	if atBasePath && reply.Status == http.StatusNotFound {
		rt.serveRoot(w, r)
		return
	}
	for name, value := range reply.Headers() {
		w.Header().Set(name, value)
	}
	w.WriteHeader(reply.Status)
	_, _ = w.Write(reply.Page.Body) // It fails only if the client has gone.
}

// sendsPassword reports whether a request is the form on a link's page. It parses the form.
func sendsPassword(w http.ResponseWriter, r *http.Request) bool {
	const maxFormBytes = 16 << 10
	if r.Method != http.MethodPost {
		return false
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	// A form that cannot be read has no password.
	_ = r.ParseMultipartForm(maxFormBytes)
	return r.PostForm.Has("password")
}
