package simulation

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/resolution"
)

// A breach names a promise that was not kept.
type breach string

const (
	wrongDestination  breach = "a visit went to a wrong destination"
	lateRedirect      breach = "a redirect came later than the budget after a block"
	staleAnswer       breach = "a visit got a state older than the budget"
	false404          breach = "a link that exists answered 404"
	commandLost       breach = "an acknowledged command was lost"
	commandDoubled    breach = "a command was applied twice"
	refusedButApplied breach = "a refused command was applied"
	eventUnasked      breach = "an event has no command"
	answerDiffers     breach = "an answer differs from the log"
	unexcusedError    breach = "a request got an error that no fault excuses"
	codeIssuedTwice   breach = "a generated code was issued twice"
	servedRewoundLog  breach = "a process served a log that it could tell was rewound"
	falseAlarm        breach = "a process stopped though the log had lost nothing"
	notRepaired       breach = "a recovery left out what a read model knew"
	projectionDiffers breach = "a read model differs from a replay of the log"
	notLive           breach = "a request failed after the faults had ended"
	tooLittleWork     breach = "the run did too little to prove anything"
)

// A finding is one case of a breach. Its code is empty if it is about no one link.
type finding struct {
	line
	breach breach
	code   domain.Code
}

// A judge holds a finished run to the product's promises.
type judge struct {
	*world
	truth
	findings []finding
}

func judgeRun(w *world) (*judge, error) {
	known, err := newTruth(w.primary.commits, w.journal.rewind)
	if err != nil {
		return nil, err
	}
	j := &judge{world: w, truth: known}
	for _, visit := range w.journal.visits {
		j.checkVisit(visit)
	}
	j.checkCommands()
	j.checkCodes()
	j.checkRewind()
	j.checkProjection(w.dashboard, true)
	j.checkProjection(w.redis, false)
	j.checkWork()
	slices.SortStableFunc(j.findings, func(a, b finding) int { return a.at.Compare(b.at) })
	return j, nil
}

func (j *judge) find(b breach, at time.Time, code domain.Code, format string, args ...any) {
	j.findings = append(j.findings, finding{line: line{at, fmt.Sprintf(format, args...)}, breach: b, code: code})
}

func (j *judge) found(b breach) bool {
	return slices.ContainsFunc(j.findings, func(f finding) bool { return f.breach == b })
}

// checkVisit allows a state that the link had within the budget, less the time for which the answer may be cached.
// A 404 must have been true during the visit itself.
func (j *judge) checkVisit(v sentVisit) {
	blame := func(b breach) { j.find(b, v.answered, v.code, "%s", v) }
	versions := j.of(v.code)
	fresh := versions.during(v.sent.Add(v.freshFor-budget), v.answered)
	switch {
	case v.err != nil:
		j.journal.count("visits: 503")
		j.checkFailure(v.exchange, v.String(), errors.Is(v.err, resolution.ErrUnknown) || isOutage(v.err))
		return
	case !v.state.exists():
		j.journal.count("visits: 404")
		if !versions.during(v.sent, v.answered).has(state{}) {
			blame(false404)
		}
		return
	case fresh.has(v.state):
	case !versions.until(v.answered).hasAny(func(past version) bool { return past.link.URL == v.state.url }):
		blame(wrongDestination)
	case v.state.status == domain.StatusActive && !fresh.hasAny(isUnblocked):
		blame(lateRedirect)
	default:
		blame(staleAnswer)
	}
	j.journal.count("visits: " + string(v.state.status))
	j.journal.count(linksFrom(v.source))
}

func isUnblocked(v version) bool { return len(v.link.Blocks) == 0 }

func (j *judge) checkFailure(e exchange, what string, isExcused bool) {
	switch {
	case !isExcused:
		j.find(unexcusedError, e.answered, e.code, "%s", what)
	case !e.sent.Before(j.journal.settled):
		j.find(notLive, e.answered, e.code, "%s", what)
	}
}

// checkCommands matches the commands with the links' events, by their marks.
func (j *judge) checkCommands() {
	sent := map[string][]sentCommand{}
	for _, c := range j.journal.commands {
		sent[c.mark] = append(sent[c.mark], c)
	}
	recorded := map[string][]event{}
	for _, e := range j.events {
		if e.code != "" && !e.isRepair() {
			j.checkEvent(e, sent[e.mark()], recorded[e.mark()])
			recorded[e.mark()] = append(recorded[e.mark()], e)
		}
	}
	for _, c := range j.journal.commands {
		if c.err == nil {
			j.journal.count(acknowledged(c.kind))
			j.checkAcknowledged(c, recorded[c.mark])
		} else if !isExpectedRefusal(c) {
			j.checkFailure(c.exchange, c.String(), isOutage(c.err))
		}
	}
}

func (j *judge) checkEvent(e event, sendings []sentCommand, earlier []event) {
	blame := func(b breach) { j.find(b, e.at, e.code, "%s", e) }
	setsURL := commandKind(e.Type) == creating || commandKind(e.Type) == editing
	asksForIt := func(c sentCommand) bool {
		return c.kind == commandKind(e.Type) && !c.sent.After(e.at) && (c.code == e.code || c.kind == creating)
	}
	switch {
	case !slices.ContainsFunc(sendings, asksForIt):
		blame(eventUnasked)
	case setsURL && string(e.after.URL) != urlOf(e.mark()):
		blame(wrongDestination)
	case !slices.ContainsFunc(sendings, func(c sentCommand) bool { return !isExpectedRefusal(c) }):
		blame(refusedButApplied)
	case slices.ContainsFunc(earlier, func(first event) bool { return !first.lost || e.lost }):
		// A rewind loses idempotency keys too, so what it has lost can be done again.
		blame(commandDoubled)
	}
}

// checkAcknowledged looks for a command's event in the log as it was at the answer. Only a rewind takes one out again.
func (j *judge) checkAcknowledged(c sentCommand, recorded []event) {
	isItsEvent := func(e event) bool { return e.code == c.code && !e.at.After(c.answered) }
	mayRecordNothing := c.kind == disabling || c.kind == enabling || c.kind == unblocking
	versions := j.of(c.code)
	switch {
	case slices.ContainsFunc(recorded, isItsEvent):
	case mayRecordNothing && versions.until(c.answered).hasAny(c.kind.isDoneIn):
	default:
		j.find(commandLost, c.answered, c.code, "%s", c)
		return
	}
	if !versions.during(c.sent, c.answered).has(c.state) {
		j.find(answerDiffers, c.answered, c.code, "%s", c)
	}
}

// isDoneIn reports whether a command of this kind would find nothing to change.
func (k commandKind) isDoneIn(v version) bool {
	if k == unblocking {
		return isUnblocked(v)
	}
	return v.link.Disabled == (k == disabling)
}

func isExpectedRefusal(c sentCommand) bool {
	refusal, isRefusal := errors.AsType[*domain.Refusal](c.err)
	if !isRefusal {
		return false
	}
	switch refusal.Cause {
	case "alias-taken":
		return c.kind == creating
	case domain.ErrLinkNotFound.Cause, domain.ErrLinkBlocked.Cause:
		return c.kind != creating
	case domain.ErrNothingToDo.Cause:
		return c.kind == unblocking
	}
	return false
}

// checkProjection compares what a read model holds at the end with the log. A cache may lack links.
func (j *judge) checkProjection(model *readModel, isComplete bool) {
	records := j.primary.log.Records()
	blame := func(code domain.Code, format string, args ...any) {
		j.find(projectionDiffers, time.Now(), code, "%s: %s", model.kind, fmt.Sprintf(format, args...))
	}
	want := eventstore.Progress{Bookmark: records[len(records)-1].Bookmark()}
	for index, s := range model.shards {
		held := s.data.in(j.lastEpoch())
		if held.progress != want {
			blame("", "shard %d is at %+v, and the log at %+v", index, held.progress, want)
		}
		for code, kept := range held.records {
			// A record that is not followed says how old it is, and claims no more.
			if logged := j.of(code).last(); kept.followed && !reflect.DeepEqual(kept.link, logged) {
				blame(code, "/%s is %s, and in the log %s", code, stateOf(kept.link), stateOf(logged))
			}
		}
		for code, versions := range j.timelines {
			if isComplete && versions.last().Exists() && !held.records[code].followed {
				blame(code, "/%s is missing", code)
			}
		}
	}
}

func (j *judge) lastEpoch() (epoch domain.Epoch) {
	for _, e := range j.events {
		if started, ok := e.fact.Event.(domain.LogStarted); ok {
			epoch = started.Epoch
		}
	}
	return epoch
}

func linksFrom(source resolution.Source) string { return "links from: " + string(source) }

func acknowledged(kind commandKind) string { return "acknowledged: " + string(kind) }

// checkWork refuses a run that passes only because nothing happened.
func (j *judge) checkWork() {
	wanted := []string{
		"visits: active", "visits: blocked", "visits: disabled", "visits: 404", "visits: 503",
		linksFrom(resolution.FromProcess), linksFrom(resolution.FromShared), linksFrom(resolution.FromStore),
	}
	for _, kind := range []commandKind{creating, editing, blocking, unblocking, disabling, enabling} {
		wanted = append(wanted, acknowledged(kind))
	}
	for _, f := range faults() {
		wanted = append(wanted, "fault: "+f.name)
	}
	if j.rewinds() {
		wanted = append(wanted, "fault: rewind")
	}
	for _, what := range wanted {
		if j.journal.counts[what] == 0 {
			j.find(tooLittleWork, time.Now(), "", "it has no %q", what)
		}
	}
}
