package simulation

import (
	"slices"

	"linkledger/readmodels/resolution"
)

// Between a rewind and its recovery, a process goes on serving if nothing that it can see shows the rewind. This file
// has the two ways in which that does harm. The judge counts them, and excuses nothing else.
const (
	undetectableLimit = "known limit: codes issued again when no mark showed the rewind"
	lostCopyLimit     = "known limit: visits that got a lost state from Redis"
)

// isUndetectable reports whether a machine issued a code before the recovery, when neither it nor the mark of any read
// model had seen a lost event.
func (j *judge) isUndetectable(issue event) bool {
	r := j.journal.rewind
	if r == nil || r.shownByDashboard || r.shownByRedis {
		return false
	}
	witnesses := j.witnesses(r)
	return slices.ContainsFunc(j.journal.commands, func(c sentCommand) bool {
		return c.mark == issue.mark() && c.by.machine == issue.by && c.epoch == r.epoch && !witnesses[c.by]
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
