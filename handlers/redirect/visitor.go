package redirect

import (
	"net/http"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/readmodels/resolution"
)

// visitorOf describes a visitor, as far as the link has any use for that.
func (h *Handler) visitorOf(r *Request, link *resolution.Route) domain.Visitor {
	visitor := domain.Visitor{Query: r.Query}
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
		visitor.Country = h.Describer.Country(h.Proxies.Country(r.Sender), h.Proxies.Address(r.Sender))
	}
	if asksLanguage {
		visitor.Language = domain.PreferredLanguage(clip(r.Header.Get("Accept-Language")))
	}
	return visitor
}

// speculativeHeaders are sent by browsers that load a page before anyone has asked for it, or only to show a preview.
var speculativeHeaders = []string{"Sec-Purpose", "Purpose", "X-Purpose", "X-Moz"}

func isSpeculative(r *Request) bool {
	for _, name := range speculativeHeaders {
		if r.Header.Values(name) != nil {
			return true
		}
	}
	return false
}

// isPersonsVisit reports whether a request may use up one of a link's limited visits. Sending the page's form
// always may, since previews do not do that, and a person whose browser is taken for a bot has no other way in.
func (h *Handler) isPersonsVisit(r *Request) bool {
	if r.Method == http.MethodPost {
		return true
	}
	return r.Method != http.MethodHead && !isSpeculative(r) && !h.Describer.IsBot(agentOf(r))
}

func agentOf(r *Request) clicks.Agent {
	return clicks.Agent{
		UserAgent:   clip(r.Header.Get("User-Agent")),
		Brands:      clipHint(r.Header.Get("Sec-Ch-Ua")),
		Mobile:      clipHint(r.Header.Get("Sec-Ch-Ua-Mobile")),
		Platform:    clipHint(r.Header.Get("Sec-Ch-Ua-Platform")),
		FormFactors: clipHint(r.Header.Get("Sec-Ch-Ua-Form-Factors")),
	}
}

// clip and clipHint bound how much of a header is worked on.
func clip(header string) string     { return header[:min(len(header), 512)] }
func clipHint(header string) string { return header[:min(len(header), 160)] }
