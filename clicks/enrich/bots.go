package enrich

import (
	"slices"
	"strings"
)

// isBot adds three general rules to the list of crawlers, since no list keeps up with new ones.
func isBot(known crawlers, agent string) bool {
	agent = strings.ToLower(agent)
	return namesNoBrowser(agent) || givesContact(agent) || isOnlyCompatible(agent) || known.match(agent)
}

// namesNoBrowser is true of the empty agent, of HTTP libraries, and of most services that fetch links.
// Browsers name an engine, but for those of feature phones, which say "Browser" or "MIDP".
func namesNoBrowser(agent string) bool {
	return !containsAny(agent, "webkit", "gecko", "trident", "msie", "opera", "browser", "midp")
}

// givesContact is true of a polite crawler, which says where to read about it.
func givesContact(agent string) bool { return containsAny(agent, "http://", "https://") }

// isOnlyCompatible is true of "compatible; Name", a form that no browser but Internet Explorer kept.
func isOnlyCompatible(agent string) bool {
	return strings.Contains(agent, "compatible;") && !strings.Contains(agent, "msie")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
