package redirect

import (
	"fmt"
	"time"

	"linkledger/readmodels/resolution"
)

const (
	noStore     = "no-store"
	edgeCaching = "public, max-age=%d, s-maxage=%d, must-revalidate, stale-while-revalidate=0"
)

// caching lets a browser keep a permanent redirect, and a CDN any if it is allowed
// to, but neither past the link's expiry or what is left of the takedown budget.
func (h *Handler) caching(answer *resolution.Answer, now time.Time) (cacheControl, surrogateKey string) {
	if !answer.Link.IsPlain() {
		// The answer depends on the visitor or the time, which no cache would heed.
		return noStore, ""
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
		return fmt.Sprintf(edgeCaching, browserSeconds, edgeSeconds), "link-" + string(answer.Link.Code)
	case answer.Link.Permanent && keep >= time.Second:
		return fmt.Sprintf("private, must-revalidate, max-age=%d", keep/time.Second), ""
	}
	return noStore, ""
}
