package simulation

import (
	"slices"
	"time"

	"linkledger/eventstore"
	"linkledger/readmodels/resolution"
)

// Between a rewind and its recovery, a process goes on serving if nothing that it can see shows the rewind. This file
// has the ways in which that does harm. The judge counts them, and excuses nothing else.
const (
	limitPrefix     = "known limit: "
	noMarkLimit     = limitPrefix + "codes issued again when no mark showed the rewind"
	unreadMarkLimit = limitPrefix + "codes issued again when the marks could not be checked"
	lostCopyLimit   = limitPrefix + "visits that got a lost state from Redis"
)

// limitBehind gives the known limit that let a code be issued again, if one did. None does after the recovery, or in a
// program that had itself seen a lost event.
func (j *judge) limitBehind(issue event) (limit string, known bool) {
	r := j.journal.rewind
	if r == nil {
		return "", false
	}
	witnesses := j.witnesses(r)
	isUnaware := slices.ContainsFunc(j.journal.commands, func(c sentCommand) bool {
		return c.mark == issue.mark() && c.by.machine == issue.by && c.epoch == r.epoch && !witnesses[c.by]
	})
	if !r.shownByDashboard && !r.shownByRedis {
		return noMarkLimit, isUnaware
	}
	return unreadMarkLimit, isUnaware && j.reservedUnchecked(issue, r)
}

// reservedUnchecked reports whether a call failed in the moments before a machine reserved a code's ID. That is when
// the guard checks the read models' marks, and it goes on without those that it cannot check.
func (j *judge) reservedUnchecked(issue event, r *rewind) bool {
	const checkTime = 3 * time.Second
	var reserved time.Time
	for _, e := range j.events {
		if e.Stream == eventstore.IDStream && e.by == issue.by && !e.at.After(issue.at) {
			reserved = e.at
		}
	}
	return slices.ContainsFunc(j.journal.failedCalls[issue.by], func(failed time.Time) bool {
		return failed.After(r.back) && failed.After(reserved.Add(-checkTime)) && failed.Before(reserved)
	})
}

// isLostCopy reports whether a visit before the recovery got a copy from Redis that rests on a lost event. A copy does
// not name its last event, so the guard of the process that takes it has nothing to look for.
func (j *judge) isLostCopy(v sentVisit) bool {
	r := j.journal.rewind
	isCopy := v.source == resolution.FromShared || v.source == resolution.FromProcess
	if r == nil || v.epoch != r.epoch || !isCopy || !j.journal.copies[copyTaken{v.by.machine, v.code, v.state}] {
		return false
	}
	past := j.of(v.code).until(v.answered)
	// The projection may have applied new events on top of a lost one, which gives a state that the log never had.
	isMixed := v.answered.After(r.back) && !past.has(v.state) && past.hasAny(func(v version) bool { return v.lost })
	return isMixed || past.isLost(v.state, v.answered)
}
