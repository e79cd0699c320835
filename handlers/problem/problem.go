// Package problem is the one place where errors become HTTP statuses, as RFC 9457 problems.
package problem

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"syscall"
	"time"

	"linkledger/audit"
	"linkledger/clicks"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/resolution"
)

const typePrefix = "urn:linkledger:problem:"

// A Problem is an error as a client sees it.
type Problem struct {
	Type        string        `json:"type"`
	Title       string        `json:"title"`
	Status      int           `json:"status"`
	Detail      string        `json:"detail"`
	Field       string        `json:"field,omitempty"`
	Suggestions []domain.Code `json:"suggestions,omitempty"`
	// RetryAfter repeats the header of a 429, for an item of a bulk request, which has no headers.
	RetryAfter int `json:"retryAfter,omitempty"`

	limit domain.Limit
}

func (p *Problem) Error() string { return p.Detail }

// New makes a problem for a fault in the HTTP request itself.
func New(status int, cause domain.Cause, field, detail string) *Problem {
	return &Problem{
		Type:   typePrefix + string(cause),
		Title:  http.StatusText(status),
		Status: status,
		Detail: detail,
		Field:  field,
	}
}

var statuses = map[domain.RefusalKind]int{
	domain.Invalid:         http.StatusUnprocessableEntity,
	domain.Unauthenticated: http.StatusUnauthorized,
	domain.Forbidden:       http.StatusForbidden,
	domain.NotFound:        http.StatusNotFound,
	domain.Conflict:        http.StatusConflict,
	domain.Limited:         http.StatusTooManyRequests,
	domain.Outdated:        http.StatusPreconditionFailed,
}

// From maps any error. Only refusals show their own text; the rest may name hosts and files.
func From(err error) *Problem {
	if problem, ok := errors.AsType[*Problem](err); ok {
		return problem
	}
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		problem := New(statuses[refusal.Kind], refusal.Cause, refusal.Field, refusal.Message)
		problem.Suggestions = refusal.Suggestions
		if refusal.Kind == domain.Limited {
			problem.limit, problem.RetryAfter = refusal.Limit, int(refusal.Limit.RetryAfter/time.Second)+1
		}
		return problem
	}
	if missing, ok := errors.AsType[*domain.FeedNotLoadedError](err); ok {
		return unavailable("feed-not-loaded", missing.Error())
	}
	switch {
	case isDiskFull(err):
		return unavailable(
			"disk-full", "the server's disk is full, so this could not be done; try again when it has room",
		)
	case errors.Is(err, resolution.ErrUnknown):
		return unavailable("link-state-unknown", "the link's state cannot be confirmed just now")
	case errors.Is(err, eventstore.ErrUnavailable):
		return unavailable(
			"store-unavailable",
			"the event store did not answer, so a change may or may not have been recorded; "+
				"repeat the request, with the same Idempotency-Key if it is a POST",
		)
	case errors.Is(err, commands.ErrFinderBehind):
		return unavailable("dashboard-behind", "the answer cannot be known while lists are this far behind the log, "+
			"so nothing was changed; is a worker running?")
	case errors.Is(err, dashboard.ErrUnavailable):
		return unavailable(
			"dashboard-unavailable", "the database behind lists, queues and reuseExisting did not answer",
		)
	case errors.Is(err, audit.ErrUnavailable):
		return unavailable(
			"audit-unavailable",
			"the audit tree is behind the log, halted or out of reach; `linkledger projections status` says which",
		)
	case errors.As(err, new(*eventstore.RecordError)):
		return New(
			http.StatusInternalServerError,
			"event-unreadable",
			"",
			"a stored event cannot be read; the server's log names it",
		)
	case errors.Is(err, clicks.ErrUnavailable):
		return unavailable("clicks-unavailable", "the click store did not answer")
	case errors.Is(err, eventstore.ErrConflict), errors.Is(err, commands.ErrNoFreeCode):
		return unavailable("busy", "other changes kept getting in first, and nothing was changed; repeat the request")
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return unavailable("timed-out", "the request took too long")
	}
	return New(
		http.StatusInternalServerError,
		"internal",
		"",
		"something went wrong on our side; the server's log has the cause",
	)
}

// isDiskFull also knows a file that could not be written, such as the last signed checkpoint.
func isDiskFull(err error) bool {
	causes := []error{eventstore.ErrDiskFull, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

func unavailable(cause domain.Cause, detail string) *Problem {
	return New(http.StatusServiceUnavailable, cause, "", detail)
}

// VisitStatus gives the status that answers a visit to a link.
func VisitStatus(status domain.Status, permanent bool) int {
	switch {
	case status == domain.StatusBlocked:
		return http.StatusUnavailableForLegalReasons
	case status != domain.StatusActive:
		return http.StatusGone
	case permanent:
		return http.StatusMovedPermanently
	}
	return http.StatusFound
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
		header.Set(
			"RateLimit-Policy", fmt.Sprintf("%q;q=%d;w=%d", p.limit.Name, p.limit.Quota, p.limit.Window/time.Second),
		)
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
