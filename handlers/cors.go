package handlers

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/rs/cors"
)

// A CORS lets the pages of some origins call the API. It never allows credentials, so a browser sends no cookie, and a
// page must have a key of its own. The zero CORS allows no origin.
type CORS struct {
	policy *cors.Cors
}

// NewCORS takes origins such as https://app.example, or * for all.
func NewCORS(origins []string) (CORS, error) {
	if len(origins) == 0 {
		return CORS{}, nil
	}
	const preflightSeconds = 600
	options := cors.Options{
		AllowedMethods: []string{"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{
			"ETag", "Retry-After", "RateLimit", "RateLimit-Policy", "Linkledger-Stale", "Linkledger-Clicks-Since",
		},
		MaxAge: preflightSeconds,
	}
	for _, text := range origins {
		origin, err := parseOrigin(strings.TrimSpace(text))
		if err != nil {
			return CORS{}, err
		}
		options.AllowedOrigins = append(options.AllowedOrigins, origin)
	}
	return CORS{policy: cors.New(options)}, nil
}

var (
	originPattern = regexp.MustCompile(`^[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?$`)
	defaultPorts  = map[string]string{"http": ":80", "https": ":443"}
)

// parseOrigin gives an origin as a browser writes it, since they are compared as text.
func parseOrigin(text string) (string, error) {
	if text == "*" {
		return text, nil
	}
	origin := strings.ToLower(strings.TrimSuffix(text, "/"))
	if !originPattern.MatchString(origin) {
		return "", fmt.Errorf("%q must be * or an origin such as https://app.example:8443, "+
			"with no path or wildcard, and its host in punycode", text)
	}
	scheme, _, _ := strings.Cut(origin, ":")
	return strings.TrimSuffix(origin, defaultPorts[scheme]), nil
}

// serve answers a preflight itself, and passes any other request on.
func (c CORS) serve(w http.ResponseWriter, r *http.Request, api http.Handler) {
	if c.policy == nil {
		api.ServeHTTP(w, r)
		return
	}
	c.policy.ServeHTTP(w, r, api.ServeHTTP)
}
