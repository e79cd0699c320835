package domain

import (
	"fmt"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// A Scheme is what a URL begins with, in lower case and without its colon.
type Scheme string

// unsafeSchemes run code, show content that no scanner can judge, or reach into the visitor's own machine.
var unsafeSchemes = []Scheme{"javascript", "data", "file", "blob", "vbscript", "filesystem", "view-source"}

// ParseSchemes checks the schemes that an operator admits besides http and https.
func ParseSchemes(texts []string) ([]Scheme, error) {
	var schemes []Scheme
	for _, text := range texts {
		name := strings.ToLower(strings.TrimRight(strings.TrimSpace(text), ":/"))
		scheme := schemeOf(name + ":")
		switch {
		case scheme == "" || string(scheme) != name:
			return nil, fmt.Errorf("%q is not a scheme, such as tel or mailto", text)
		case slices.Contains(unsafeSchemes, scheme):
			return nil, fmt.Errorf("%s is never admitted, since it could harm visitors", scheme)
		case !isWebScheme(scheme):
			schemes = withNew(schemes, scheme)
		}
	}
	return schemes, nil
}

func schemeOf(url string) Scheme {
	return Scheme(strings.ToLower(strings.TrimSuffix(schemePattern.FindString(url), ":")))
}

func isWebScheme(scheme Scheme) bool { return scheme == "http" || scheme == "https" }

func (p DestinationPolicy) unsupportedScheme() error {
	if len(p.schemes) == 0 {
		return badURL("url-scheme-unsupported", "must use the http or https scheme")
	}
	return badURL("url-scheme-unsupported", "must use one of the schemes http, https, "+joined(p.schemes, ", "))
}

// parseWithOtherScheme checks a destination such as tel:+441632960000. If it has a host, that is held to the same rules
// as a web address's.
func (p DestinationPolicy) parseWithOtherScheme(text string) (Destination, error) {
	text = escapeSpacesAndNonASCII(text)
	if len(text) > maxDestinationBytes {
		return "", tooLong(len(text))
	}
	_, rest, _ := strings.Cut(text, ":")
	parsed, err := whatwg.Parse(text)
	switch {
	case err != nil || rest == "":
		return "", badURL("url-host-invalid", "has nothing after its scheme that browsers can read")
	case parsed.Hostname() == "":
		return Destination(text), nil
	case parsed.Username() != "" || parsed.Password() != "":
		return "", errCredentials
	}
	return Destination(text), p.checkTarget(parsed)
}
