//go:build linux

package e2e

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

// A version is a link after one event. The log gives the versions' order; their contents and times are the clients'
// own.
type version struct {
	url       string
	blocked   bool
	expiresAt time.Time
	// asked is when its command was first sent. known is when a client was first told of it, or zero if none was.
	asked, known time.Time
}

// A verdict gathers the cases of each broken guarantee.
type verdict map[string][]string

func (v verdict) add(guarantee, format string, args ...any) {
	v[guarantee] = append(v[guarantee], fmt.Sprintf(format, args...))
}

// judge holds what the clients saw against what the product ended with.
func judge(t testing.TB, j *journal, histories map[string][]event, links []link) {
	v := verdict{}
	versions := v.replay(j.commands, histories)
	for _, c := range j.commands {
		v.judgeCommand(c, histories[c.result.Code], versions[c.result.Code])
	}
	mayBeClicks, stored := map[string]int{}, 0
	for _, visit := range j.visits {
		v.judgeVisit(visit, versions[visit.code])
		if visit.status == http.StatusFound || visit.status == 0 {
			mayBeClicks[visit.code]++
		}
	}
	for _, l := range links {
		if stored += *l.Clicks; *l.Clicks > mayBeClicks[l.Code] {
			v.add("a click was counted twice",
				"%s has %d clicks, from at most %d redirects", l.Code, *l.Clicks, mayBeClicks[l.Code])
		}
	}
	t.Logf("%d links have %d clicks, from %d redirects that clients saw", len(links), stored, j.count("visit 302"))
	v.report(t)
}

func (v verdict) report(t testing.TB) {
	for _, guarantee := range slices.Sorted(maps.Keys(v)) {
		cases := v[guarantee]
		t.Errorf("%s (%d times), such as:\n%s", guarantee, len(cases), strings.Join(cases[:min(3, len(cases))], "\n"))
	}
}

func markOf(e event) string { return cmp.Or(e.Data.URL, e.Data.Reason) }

// replay finds the command behind every event, and gives each link's versions.
func (v verdict) replay(commands []sentCommand, histories map[string][]event) map[string][]version {
	firstTries := map[string]sentCommand{}
	for _, c := range slices.Backward(commands) {
		firstTries[c.mark] = c
	}
	versions, appliedTo := map[string][]version{}, map[string]string{}
	for code, events := range histories {
		var now version
		for _, e := range events {
			c := firstTries[markOf(e)]
			switch {
			case e.Type == "LinkExpired":
			case string(c.kind) != e.Type:
				v.add("an event has no command", "%s has %+v", code, e)
			case c.status == http.StatusConflict:
				v.add("a refused command was applied", "%s has %+v", code, e)
			case appliedTo[c.mark] != "":
				v.add("a command was applied twice",
					"%s %q is in %s and in %s", c.kind, c.mark, appliedTo[c.mark], code)
				fallthrough
			default:
				now, appliedTo[c.mark] = now.after(c), code
			}
			versions[code] = append(versions[code], now)
		}
	}
	for _, c := range commands {
		if all := versions[c.result.Code]; c.acknowledged() && c.result.Revision < len(all) {
			if told := &all[c.result.Revision]; told.known.IsZero() || c.answered.Before(told.known) {
				told.known = c.answered
			}
		}
	}
	return versions
}

func (s version) after(c sentCommand) version {
	switch s.asked = c.sent; c.kind {
	case creating:
		s.url, s.expiresAt = c.mark, c.expiresAt
	case retargeting:
		s.url = c.mark
	case blocking, unblocking:
		s.blocked = c.kind == blocking
	}
	return s
}

func (v verdict) judgeCommand(c sentCommand, events []event, versions []version) {
	switch {
	case c.acknowledged():
		revision := c.result.Revision
		recorded := slices.ContainsFunc(events, func(e event) bool { return markOf(e) == c.mark })
		// To unblock a link that was never blocked records nothing.
		if revision >= len(versions) || !recorded && c.kind != unblocking ||
			c.kind == unblocking && versions[revision].blocked {
			v.add("an acknowledged command was lost",
				"%s %q was revision %d of %s, which has: %s", c.kind, c.mark, revision, c.result.Code, typesOf(events))
		} else if want := versions[revision]; c.result.URL != want.url ||
			len(c.result.Blocks) > 0 != want.blocked {
			v.add("an answer differs from the log", "%s %q answered %+v", c.kind, c.mark, c.result)
		}
	case c.status == 0: // It may have either outcome, as may a 503.
	case c.status == http.StatusServiceUnavailable && c.retryAfter:
	case strings.Contains(c.refusal, "link-blocked") && c.kind == retargeting:
	case strings.Contains(c.refusal, "nothing-to-do") && c.kind == unblocking:
	case strings.Contains(c.refusal, "expiry-past") && !c.answered.Before(c.expiresAt):
	default:
		v.add("a command got an answer that no fault excuses",
			"%s %q answered %d (Retry-After: %t) %.300s", c.kind, c.mark, c.status, c.retryAfter, c.refusal)
	}
}
