//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"sync"
	"testing"
	"time"
)

var guardedMark = regexp.MustCompile(`to-[01]-\d+`)

type guardedVisit struct {
	link *guardedLink
	how  approach
	node string
	sent time.Time
}

// A guardedJudge holds each answer of a guardedLoad to the rules that no fault excuses.
type guardedJudge struct {
	// seen counts the outcomes that show a rule at work.
	seen *journal

	mu      sync.Mutex
	verdict verdict
	// created is when each link's create was acknowledged, and through is how many visitors learned its destination.
	created map[*guardedLink]time.Time
	through map[*guardedLink]int
}

func newGuardedJudge() *guardedJudge {
	return &guardedJudge{
		seen:    &journal{counts: map[string]int{}},
		verdict: verdict{},
		created: map[*guardedLink]time.Time{},
		through: map[*guardedLink]int{},
	}
}

const (
	ledApart       = "an alias lead to two destinations"
	onlyOnTheOther = "a 404 for the other domain's alias"
	usedUp         = "a 410 after exactly the limit"
	unlocked       = "the right password let through"
	keptOut        = "a wrong password refused"
)

func shownTheForm(how approach) string { return fmt.Sprint("a ", how, " stopped by a password") }
func sparedAVisit(how approach) string { return fmt.Sprint("a ", how, " stopped by a limit") }

// guardedOutcomes are what a run must have seen, for its verdict to mean anything.
func guardedOutcomes() (all []string) {
	outcomes := []string{ledApart, onlyOnTheOther, usedUp, unlocked, keptOut}
	outcomes = append(outcomes, sparedAVisit(byHead), sparedAVisit(byPreview), sparedAVisit(asBot))
	for _, how := range approachesWithoutPassword {
		outcomes = append(outcomes, shownTheForm(how))
	}
	for _, host := range []string{defaultHost, boltHost} {
		for _, outcome := range outcomes {
			all = append(all, outcome+" on "+host)
		}
	}
	return all
}

func (j *guardedJudge) judgeCreate(l *guardedLink, got answer) {
	j.mu.Lock()
	defer j.mu.Unlock()
	switch got.StatusCode {
	case http.StatusCreated:
		j.created[l] = time.Now()
	case 0, http.StatusServiceUnavailable:
	default:
		j.verdict.add("a create got an answer that no fault excuses",
			"%s/%s answered %d %.300s", l.host, l.alias, got.StatusCode, got.text)
	}
}

func (j *guardedJudge) judgeVisit(v guardedVisit, got answer) {
	j.mu.Lock()
	defer j.mu.Unlock()
	what := fmt.Sprintf("at %s %s answered a %s of %s/%s with %d %s", v.sent.Format(time.StampMilli),
		v.node, v.how, v.link.host, v.link.alias, got.StatusCode, got.Header.Get("Location"))
	revealed := false
	for _, mark := range guardedMark.FindAllString(got.whole(), -1) {
		if mark != v.link.mark {
			j.verdict.add("a visit learned another domain's destination", "%s, which has %s", what, mark)
			return
		}
		revealed = true
	}
	if revealed {
		j.judgeDisclosure(v, what)
	}
	if !j.isExcused(v, got) {
		j.verdict.add("a visit got an answer that no fault excuses", "%s", what)
	}
	j.noteOutcome(v, got.StatusCode)
}

// judgeDisclosure judges an answer that has the link's own destination anywhere in it.
func (j *guardedJudge) judgeDisclosure(v guardedVisit, what string) {
	l := v.link
	j.through[l]++
	switch {
	case l.password != "" && v.how != withRightPassword:
		j.verdict.add("a protected destination was given without its password", "%s", what)
	case l.maxVisits == 0:
	case v.how != asPerson && v.how != withRightPassword:
		j.verdict.add("a limited destination was given without taking a visit", "%s", what)
	case j.through[l] > l.maxVisits:
		j.verdict.add("a visit got past a limit", "%s, as visit %d of %d", what, j.through[l], l.maxVisits)
	}
}

func (j *guardedJudge) existed(l *guardedLink, at time.Time) bool {
	created, acknowledged := j.created[l]
	return acknowledged && created.Before(at)
}

func (j *guardedJudge) isExcused(v guardedVisit, got answer) bool {
	switch got.StatusCode {
	case 0, http.StatusServiceUnavailable:
		return true
	case http.StatusNotFound:
		return !j.existed(v.link, v.sent)
	case http.StatusOK:
		return !v.link.absent && v.how != withRightPassword && v.how != withWrongPassword
	case http.StatusFound, http.StatusSeeOther:
		return got.Header.Get("Location") == v.link.url()
	case http.StatusForbidden:
		return v.how == withWrongPassword
	case http.StatusGone:
		return v.link.maxVisits > 0
	}
	return false
}

func (j *guardedJudge) noteOutcome(v guardedVisit, status int) {
	l := v.link
	note := func(outcome string) { j.seen.note(outcome + " on " + l.host) }
	switch {
	case status == http.StatusFound && j.through[l.twin] > 0:
		note(ledApart)
	case status == http.StatusNotFound && l.absent && j.existed(l.twin, v.sent):
		note(onlyOnTheOther)
	case status == http.StatusGone && j.through[l] == l.maxVisits:
		note(usedUp)
	case status == http.StatusSeeOther:
		note(unlocked)
	case status == http.StatusForbidden:
		note(keptOut)
	case status == http.StatusOK && l.password != "":
		note(shownTheForm(v.how))
	case status == http.StatusOK && l.maxVisits > 0:
		note(sparedAVisit(v.how))
	}
}

func (j *guardedJudge) report(t testing.TB) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.verdict.report(t)
}
