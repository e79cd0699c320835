package simulation

import (
	"maps"
	"slices"
	"time"

	"linkledger/domain"
)

// checkCodes looks for a generated code that was given to two links, which takes a rewind in between.
func (j *judge) checkCodes() {
	issued := map[domain.Code]event{}
	for _, e := range j.events {
		created, isCreate := e.fact.Event.(domain.LinkCreated)
		if !isCreate || created.Custom || e.isRepair() {
			continue
		}
		first, isTaken := issued[e.code]
		issued[e.code] = e
		if isTaken && first.mark() != e.mark() {
			j.find(codeIssuedTwice, e.at, e.code, "%s", e)
		}
	}
}

// checkRewind holds the processes to what docs/recovery.md says of a log that has gone back in time.
func (j *judge) checkRewind() {
	r := j.journal.rewind
	for _, stop := range j.journal.stops {
		if r == nil || stop.at.Before(r.at) {
			j.find(falseAlarm, stop.at, "", "%s", stop.text)
		}
	}
	if r == nil {
		return
	}
	witnesses := j.witnesses(r)
	j.journal.counts["witnesses of a lost event"] += len(witnesses)
	mustHaveStopped := func(e exchange) bool {
		wasTold := r.shownByRedis || (r.shownByDashboard && j.usesDashboard(e.by.machine))
		return !r.noticedBy.IsZero() && e.sent.After(r.noticedBy) && (witnesses[e.by] || wasTold)
	}
	for _, c := range j.journal.commands {
		// A witness checks the log before it reads or writes a stream, so it takes no command at all.
		isByWitness := witnesses[c.by] && c.sent.After(r.back)
		if c.err == nil && c.epoch == r.epoch && (isByWitness || mustHaveStopped(c.exchange)) {
			j.find(servedRewoundLog, c.answered, c.code, "%s", c)
		}
	}
	for _, v := range j.journal.visits {
		if v.err == nil && v.epoch == r.epoch && mustHaveStopped(v.exchange) {
			j.find(servedRewoundLog, v.answered, v.code, "%s", v)
		}
	}
	j.checkRepairs(r)
}

// witnesses gives the programs that had told a client of a lost event by the time that the log was back.
func (j *judge) witnesses(r *rewind) map[program]bool {
	witnesses := map[program]bool{}
	note := func(e exchange) {
		if e.state.exists() && e.answered.Before(r.back) && j.of(e.code).isLost(e.state, e.answered) {
			witnesses[e.by] = true
		}
	}
	for _, c := range j.journal.commands {
		note(c.exchange)
	}
	for _, v := range j.journal.visits {
		note(v.exchange)
	}
	return witnesses
}

func (j *judge) usesDashboard(name string) bool {
	return slices.ContainsFunc(j.machines, func(m *machine) bool { return m.name == name && m.usesDashboard() })
}

// checkRepairs wants each lost link back, blocked if it was, and switched off if it now leads elsewhere.
func (j *judge) checkRepairs(r *rewind) {
	if r.recovered.IsZero() {
		j.find(notLive, time.Now(), "", "the recovery never finished")
	}
	for _, code := range slices.Sorted(maps.Keys(r.lostStates)) {
		known := r.lostStates[code]
		isRepaired := func(v version) bool {
			lacksBlock := slices.ContainsFunc(known.Blocks, func(lost domain.Block) bool {
				stands := slices.ContainsFunc(v.link.Blocks, func(b domain.Block) bool { return b.ID == lost.ID })
				return !stands && !slices.Contains(v.link.LiftedBlocks, lost.ID)
			})
			return v.link.Exists() && !lacksBlock && (v.link.URL == known.URL || v.link.Disabled)
		}
		j.journal.count("links repaired")
		if !j.of(code).during(r.back, r.recovered).hasAny(isRepaired) {
			j.find(notRepaired, r.recovered, code, "/%s was %s", code, stateOf(known))
		}
	}
}
