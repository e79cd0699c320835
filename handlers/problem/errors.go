package problem

import (
	"context"
	"errors"
	"net/http"
	"slices"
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
			problem.limit = refusal.Limit
			problem.RetryAfter = int(refusal.Limit.RetryAfter/time.Second) + 1
		}
		return problem
	}
	if missing, ok := errors.AsType[*domain.FeedNotLoadedError](err); ok {
		return unavailable("feed-not-loaded", missing.Error())
	}
	switch {
	case isDiskFull(err):
		return unavailable("disk-full",
			"the server's disk is full, so this could not be done; try again when it has room")
	case errors.Is(err, resolution.ErrUnknown):
		return unavailable("link-state-unknown", "the link's state cannot be confirmed just now")
	case errors.Is(err, eventstore.ErrUnavailable):
		return unavailable("store-unavailable",
			"the event store did not answer, so a change may or may not have been recorded; "+
				"repeat the request, with the same Idempotency-Key if it is a POST")
	case errors.Is(err, commands.ErrFinderBehind):
		return unavailable("dashboard-behind", "the answer cannot be known while lists are this far behind the log, "+
			"so nothing was changed; is a worker running?")
	case errors.Is(err, dashboard.ErrUnavailable):
		return unavailable("dashboard-unavailable",
			"the database behind lists, queues and reuseExisting did not answer")
	case errors.Is(err, audit.ErrUnavailable):
		return unavailable("audit-unavailable",
			"the audit tree is behind the log, halted or out of reach; `linkledger projections status` says which")
	case errors.As(err, new(*eventstore.RecordError)):
		return New(http.StatusInternalServerError, "event-unreadable", "",
			"a stored event cannot be read; the server's log names it")
	case errors.Is(err, clicks.ErrUnavailable):
		return unavailable("clicks-unavailable", "the click store did not answer")
	case errors.Is(err, eventstore.ErrConflict), errors.Is(err, commands.ErrNoFreeCode):
		return unavailable("busy", "other changes kept getting in first, and nothing was changed; repeat the request")
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		return unavailable("timed-out", "the request took too long")
	}
	return New(http.StatusInternalServerError, "internal", "",
		"something went wrong on our side; the server's log has the cause")
}

// isDiskFull also knows a file that could not be written, such as the last signed checkpoint.
func isDiskFull(err error) bool {
	causes := []error{eventstore.ErrDiskFull, syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG}
	return slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) })
}

func unavailable(cause domain.Cause, detail string) *Problem {
	return New(http.StatusServiceUnavailable, cause, "", detail)
}
