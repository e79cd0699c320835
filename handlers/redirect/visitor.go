package redirect

import (
	"net/http"
	"strings"

	"linkledger/domain"
	"linkledger/readmodels/resolution"
)

// visitorOf describes a visitor, as far as the link has any use for that.
func (h *handler) visitorOf(r *http.Request, link *resolution.Route) domain.Visitor {
	visitor := domain.Visitor{Query: r.URL.RawQuery}
	var asksPlatform, asksCountry, asksLanguage bool
	for i := range link.Targets {
		when := &link.Targets[i].When
		asksPlatform = asksPlatform || when.OS != "" || when.Device != ""
		asksCountry = asksCountry || when.Country != ""
		asksLanguage = asksLanguage || when.Language != ""
	}
	if asksPlatform {
		visitor.OS, visitor.Device = h.Describer.Platform(userAgent(r))
	}
	if asksCountry {
		visitor.Country = h.Describer.Country(h.Proxies.Country(r), h.Proxies.Address(r))
	}
	if asksLanguage {
		visitor.Language = domain.PreferredLanguage(clip(first(r.Header["Accept-Language"])))
	}
	return visitor
}

// speculativeHeaders are sent by browsers that load a page before anyone has asked for it, or only to show a preview.
var speculativeHeaders = []string{"Sec-Purpose", "Purpose", "X-Purpose", "X-Moz"}

// isPersonsVisit reports whether a request may use up one of a link's limited visits. Sending the page's form
// always may, since previews do not do that, and a person whose browser is taken for a bot has no other way in.
func (h *handler) isPersonsVisit(r *http.Request) bool {
	if r.Method == http.MethodPost {
		return true
	}
	for _, name := range speculativeHeaders {
		if r.Header[name] != nil {
			return false
		}
	}
	return r.Method != http.MethodHead && !h.Describer.IsBot(userAgent(r))
}

func userAgent(r *http.Request) string { return clip(first(r.Header["User-Agent"])) }

func first(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

// clip bounds what a header can occupy in the buffer. It copies, since a slice would keep the whole alive.
func clip(header string) string {
	const limit = 512
	if len(header) > limit {
		return strings.Clone(header[:limit])
	}
	return header
}
