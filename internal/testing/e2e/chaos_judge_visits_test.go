//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

// judgeVisit holds a visit to what was known when it was sent, and allows it anything that was
// asked for before it was answered. So no pause, of the product or of the test, can raise a false alarm.
func (v verdict) judgeVisit(visit sentVisit, versions []version) {
	possible := versions
	if later := slices.IndexFunc(versions, func(s version) bool { return s.asked.After(visit.answered) }); later >= 0 {
		possible = versions[:later]
	}
	due := lastKnown(possible, visit.sent.Add(-chaosBudget))
	fresh := possible[max(0, due):]
	what := fmt.Sprintf("at %s %s answered /%s with %d %s",
		visit.sent.Format(time.StampMilli), visit.node, visit.code, visit.status, visit.location)

	switch visit.status {
	case 0:
	case http.StatusServiceUnavailable:
		if !visit.retryAfter {
			v.add("a 503 has no Retry-After", "%s", what)
		}
	case http.StatusNotFound:
		if lastKnown(possible, visit.sent) >= 0 {
			v.add("an acknowledged link answered 404", "%s", what)
		}
	case http.StatusFound:
		leadsThere := func(s version) bool { return s.url == visit.location }
		switch {
		case !slices.ContainsFunc(possible, leadsThere):
			v.add("a visit went to a wrong destination", "%s", what)
		case fresh[0].expired(visit.sent):
			v.add("a redirect came after expiry", "%s, %s after it", what, visit.sent.Sub(fresh[0].expiresAt))
		case !slices.ContainsFunc(fresh, func(s version) bool { return !s.blocked }):
			v.add("a redirect came later than the budget after a block",
				"%s, when revision %d had been known for %s", what, due, visit.sent.Sub(fresh[0].known))
		case !slices.ContainsFunc(fresh, func(s version) bool { return !s.blocked && leadsThere(s) }):
			v.add("a visit went to a destination older than the budget", "%s", what)
		}
	case http.StatusUnavailableForLegalReasons:
		if !slices.ContainsFunc(fresh, func(s version) bool { return s.blocked }) {
			v.add("a link answered 451 with no block within the budget", "%s", what)
		}
	case http.StatusGone:
		if !slices.ContainsFunc(fresh, func(s version) bool { return !s.blocked && s.expired(visit.answered) }) {
			v.add("a link answered 410 when it was blocked or had not expired", "%s", what)
		}
	default:
		v.add("a visit got an answer that no fault excuses", "%s", what)
	}
}

// lastKnown gives the last revision that a client had been told of by a time, or -1.
func lastKnown(versions []version, by time.Time) int {
	for revision, s := range slices.Backward(versions) {
		if !s.known.IsZero() && s.known.Before(by) {
			return revision
		}
	}
	return -1
}

func (s version) expired(at time.Time) bool { return !s.expiresAt.IsZero() && !at.Before(s.expiresAt) }
