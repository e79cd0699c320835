package redirect

import (
	"context"
	"iter"

	"linkledger/domain"
	"linkledger/handlers/pages"
	"linkledger/handlers/visitor"
)

// A Request is a visit, whichever engine read it. Its strings are its own, and no part of an engine's buffer, since
// caches may keep them.
type Request struct {
	visitor.Sender
	// Method is GET, HEAD, or the POST of a link's form.
	Method string
	Host   string
	// Path is unescaped, and has no base path. Query is as it was sent.
	Path, Query string
	// Password is what the form said.
	Password string
	Client   Client
}

// A Client is the visitor's end of a request.
type Client interface {
	// Context ends if the visitor leaves. Watching for that may cost more than a whole redirect, so it is asked for
	// only by a visit that has to wait.
	Context() context.Context
}

// A Reply is a redirect or a page.
type Reply struct {
	Status int
	// Page is empty in a redirect, and the rest is empty in a page.
	Page                       pages.Page
	Location                   domain.Destination
	CacheControl, SurrogateKey string
}

// Headers gives the name and value of each header to send. No name comes twice.
func (r *Reply) Headers() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		if r.Location == "" {
			for name, values := range r.Page.Header {
				if !yield(name, values[0]) {
					return
				}
			}
			return
		}
		wantsMore := yield("Location", string(r.Location)) &&
			yield("Referrer-Policy", "no-referrer") &&
			yield("Cache-Control", r.CacheControl)
		if wantsMore && r.SurrogateKey != "" {
			yield("Surrogate-Key", r.SurrogateKey)
		}
	}
}
