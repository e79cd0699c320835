package enrich

import (
	"slices"
	"strings"
)

// isBot adds three general rules to the list of crawlers, since no list keeps up with new ones.
// The agent is as plainAgent gives it.
func isBot(known crawlers, agent string) bool {
	return namesNoBrowser(agent) || givesContact(agent) || isOnlyCompatible(agent) || known.match(agent)
}

// namesNoBrowser is true of the empty agent, of HTTP libraries, and of most services that fetch links.
// Browsers name an engine, but for those of feature phones, which say "Browser" or "MIDP", and a few others.
func namesNoBrowser(agent string) bool {
	return !containsAny(agent, "webkit", "gecko", "trident", "msie", "opera", "browser", "midp") &&
		!namesRareBrowser(agent)
}

// namesRareBrowser is true of the browsers that name no usual engine, or that say "compatible".
func namesRareBrowser(agent string) bool {
	return namesTVBrowser(agent) || containsAny(agent,
		"konqueror/", "netfront/", "obigo", "teleca", " omi/",
		"netsurf/", "dillo/", "webpositive/", "ibrowse ", "icab ",
	)
}

// givesContact is true of a polite crawler, which says where to read about it.
func givesContact(agent string) bool { return containsAny(agent, "http://", "https://") }

// isOnlyCompatible is true of "compatible; Name", a form that hardly any browser but Internet Explorer kept.
func isOnlyCompatible(agent string) bool {
	return strings.Contains(agent, "compatible;") && !strings.Contains(agent, "msie") && !namesRareBrowser(agent)
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
