package redirect

import (
	"fmt"
	"net/http"
	"time"

	"linkledger/readmodels/resolution"
)

// setCaching lets a browser keep a permanent redirect, and a CDN any if it is allowed
// to, but neither past the link's expiry or what is left of the takedown budget.
func (h *handler) setCaching(header http.Header, answer *resolution.Answer, now time.Time) {
	keep := answer.FreshFor
	if expiry := answer.Link.ExpiresAt; !expiry.IsZero() {
		keep = min(keep, expiry.Sub(now))
	}
	// A cache may count from when the answer reaches it, so a second is kept back for the journey.
	edge, browser := min(h.EdgeMaxAge, keep-time.Second)/time.Second, time.Duration(0)
	switch {
	case edge > 0:
		if answer.Link.Permanent {
			browser = edge
		}
		header.Set(
			"Cache-Control",
			fmt.Sprintf("public, max-age=%d, s-maxage=%d, must-revalidate, stale-while-revalidate=0", browser, edge),
		)
		header.Set("Surrogate-Key", "link-"+string(answer.Link.Code))
	case answer.Link.Permanent && keep >= time.Second:
		header.Set("Cache-Control", fmt.Sprintf("private, must-revalidate, max-age=%d", keep/time.Second))
	default:
		header["Cache-Control"] = h.noStore
	}
}
