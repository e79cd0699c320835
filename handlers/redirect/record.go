package redirect

import (
	"net/http"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/readmodels/resolution"
)

// record counts a visit that is about to be answered. It is a click if the link is active, and else it is refused,
// even if a fallback takes the visitor elsewhere.
func (h *Handler) record(r *Request, link *resolution.Route, visit domain.Visit, now time.Time) {
	isActive := visit.Status == domain.StatusActive
	if h.Recorder == nil || r.Method == http.MethodHead || isActive && visit.URL == "" {
		return
	}
	seen := clicks.Visit{
		Code:          link.Code,
		Owner:         link.Owner,
		Revision:      link.Revision,
		Time:          now,
		Address:       h.Proxies.Address(r.Sender),
		StatedCountry: clip(h.Proxies.Country(r.Sender)),
		Agent:         agentOf(r),
		Referrer:      clip(r.Header.Get("Referer")),
		IsSpeculative: isSpeculative(r),
	}
	if isActive {
		seen.Target = uint8(visit.Target)
		h.Recorder.Record(seen)
	} else {
		seen.Refused = visit.Status
		h.Refusals.Record(seen)
	}
}
