// Package problem is the one place where errors become HTTP statuses, as RFC 9457 problems.
package problem

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

// A Problem is an error as a client sees it, with what its headers need.
type Problem struct {
	wire.Problem
	limit domain.Limit
}

// New makes a problem for a fault in the HTTP request itself.
func New(status int, cause domain.Cause, field, detail string) *Problem {
	return &Problem{Problem: wire.Problem{
		Type:   wire.ProblemTypePrefix + string(cause),
		Title:  http.StatusText(status),
		Status: status,
		Detail: detail,
		Field:  field,
	}}
}

// Overloaded is the cause of a request that got no turn.
const Overloaded domain.Cause = "overloaded"

// IsFault reports whether the problem is one for the server's log. An overload is not, since a flood of requests would
// then flood the log too.
func (p *Problem) IsFault() bool {
	return p.Status >= http.StatusInternalServerError && p.Type != wire.ProblemTypePrefix+string(Overloaded)
}

// SetHeaders sets what every answer with this status needs, whether it is JSON or a page.
func SetHeaders(header http.Header, status int) {
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusServiceUnavailable:
		header.Set("Retry-After", "1")
	}
}

// SetLimitHeaders says, for a 429, which limit was reached and when to come back.
func (p *Problem) SetLimitHeaders(header http.Header) {
	if p.RetryAfter > 0 {
		header.Set("Retry-After", strconv.Itoa(p.RetryAfter))
		header.Set("RateLimit-Policy",
			fmt.Sprintf("%q;q=%d;w=%d", p.limit.Name, p.limit.Quota, p.limit.Window/time.Second))
		header.Set("RateLimit", fmt.Sprintf("%q;r=0;t=%d", p.limit.Name, p.RetryAfter))
	}
}

// Write sends the problem as JSON.
func (p *Problem) Write(w http.ResponseWriter) {
	p.SetLimitHeaders(w.Header())
	SetHeaders(w.Header(), p.Status)
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p) // It fails only if the client has gone.
}
