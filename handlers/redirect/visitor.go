package redirect

import (
	"net/http"
	"strings"

	"linkledger/clicks"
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
		visitor.OS, visitor.Device = h.Describer.Platform(agentOf(r))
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

func isSpeculative(r *http.Request) bool {
	for _, name := range speculativeHeaders {
		if r.Header[name] != nil {
			return true
		}
	}
	return false
}

// isPersonsVisit reports whether a request may use up one of a link's limited visits. Sending the page's form
// always may, since previews do not do that, and a person whose browser is taken for a bot has no other way in.
func (h *handler) isPersonsVisit(r *http.Request) bool {
	if r.Method == http.MethodPost {
		return true
	}
	return r.Method != http.MethodHead && !isSpeculative(r) && !h.Describer.IsBot(agentOf(r))
}

func agentOf(r *http.Request) clicks.Agent {
	return clicks.Agent{
		UserAgent:   clip(first(r.Header["User-Agent"])),
		Brands:      clipHint(first(r.Header["Sec-Ch-Ua"])),
		Mobile:      clipHint(first(r.Header["Sec-Ch-Ua-Mobile"])),
		Platform:    clipHint(first(r.Header["Sec-Ch-Ua-Platform"])),
		FormFactors: clipHint(first(r.Header["Sec-Ch-Ua-Form-Factors"])),
	}
}

func first(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

// clip and clipHint bound what a header can occupy in the buffer.
func clip(header string) string     { return clipTo(header, 512) }
func clipHint(header string) string { return clipTo(header, 160) }

// clipTo copies, since a slice would keep the whole alive.
func clipTo(header string, limit int) string {
	if len(header) > limit {
		return strings.Clone(header[:limit])
	}
	return header
}
