package redirect

import (
	"fmt"
	"net/http"
	"time"

	"linkledger/readmodels/resolution"
)

const edgeCaching = "public, max-age=%d, s-maxage=%d, must-revalidate, stale-while-revalidate=0"

// setCaching lets a browser keep a permanent redirect, and a CDN any if it is allowed
// to, but neither past the link's expiry or what is left of the takedown budget.
func (h *handler) setCaching(header http.Header, answer *resolution.Answer, now time.Time) {
	if !answer.Link.IsPlain() {
		// The answer depends on the visitor or the time, which no cache would heed.
		header["Cache-Control"] = h.noStore
		return
	}
	keep := answer.FreshFor
	if expiry := answer.Link.ExpiresAt; !expiry.IsZero() {
		keep = min(keep, expiry.Sub(now))
	}
	// A cache may count from when the answer reaches it, so a second is kept back for the journey.
	edgeSeconds := int64(min(h.EdgeMaxAge, keep-time.Second) / time.Second)
	switch {
	case edgeSeconds > 0:
		var browserSeconds int64
		if answer.Link.Permanent {
			browserSeconds = edgeSeconds
		}
		header.Set("Cache-Control", fmt.Sprintf(edgeCaching, browserSeconds, edgeSeconds))
		header.Set("Surrogate-Key", "link-"+string(answer.Link.Code))
	case answer.Link.Permanent && keep >= time.Second:
		header.Set("Cache-Control", fmt.Sprintf("private, must-revalidate, max-age=%d", keep/time.Second))
	default:
		header["Cache-Control"] = h.noStore
	}
}
