package simulation

import (
	"slices"
	"sort"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// The truth is what the log said of each link at each moment. Unlike a client, the judge knows that exactly.
type truth struct {
	// events are all that were ever committed, in order, with those that were lost.
	events    []event
	timelines map[domain.Code]timeline
}

type event struct {
	commit
	fact domain.Fact
	// code is empty unless it is a link's event. after is the link with the event applied.
	code  domain.Code
	after domain.Link
}

// A timeline is a link's versions, oldest first. In the first it is missing. A rewind adds a version too.
type timeline []version

type version struct {
	link domain.Link
	from time.Time
	// lost means that a rewind took it away.
	lost bool
}

func newTruth(commits []commit, r *rewind) (truth, error) {
	t := truth{timelines: map[domain.Code]timeline{}}
	for i, c := range commits {
		decoded, err := eventstore.Decode(c.Record)
		if err != nil {
			return t, err
		}
		next := event{commit: c, fact: decoded.Fact()}
		if code, isLink := c.Stream.Link(); isLink {
			next.code = code
			next.after = t.of(code).last().Evolve(next.fact)
			t.timelines[code] = append(t.of(code), version{link: next.after, from: c.at, lost: c.lost})
		}
		t.events = append(t.events, next)
		if isLastLost := c.lost && (i+1 == len(commits) || !commits[i+1].lost); isLastLost {
			t.goBack(r.at)
		}
	}
	return t, nil
}

// goBack gives each link that has lost events its last state that survived.
func (t truth) goBack(at time.Time) {
	for code, versions := range t.timelines {
		if firstLost := slices.IndexFunc(versions, func(v version) bool { return v.lost }); firstLost >= 0 {
			t.timelines[code] = append(versions, version{link: versions[:firstLost].last(), from: at})
		}
	}
}

func (t truth) of(code domain.Code) timeline {
	if versions, exists := t.timelines[code]; exists {
		return versions
	}
	return timeline{{}}
}

func (t timeline) last() domain.Link { return t[len(t)-1].link }

// during gives the versions that were current at some time from one instant to another.
func (t timeline) during(from, to time.Time) timeline {
	first := sort.Search(len(t), func(i int) bool { return !t[i].from.Before(from) })
	end := sort.Search(len(t), func(i int) bool { return t[i].from.After(to) })
	return t[max(0, first-1):end]
}

func (t timeline) until(to time.Time) timeline { return t.during(time.Time{}, to) }

func (t timeline) has(s state) bool {
	return t.hasAny(func(v version) bool { return stateOf(v.link) == s })
}

func (t timeline) hasAny(wanted func(version) bool) bool { return slices.ContainsFunc(t, wanted) }

// isLost reports whether a state had been in the log by a time, and only in versions that a rewind took away.
func (t timeline) isLost(s state, by time.Time) bool {
	past := t.until(by)
	return past.has(s) && !past.hasAny(func(v version) bool { return !v.lost && stateOf(v.link) == s })
}

// mark gives that of the command behind a link's event.
func (e event) mark() string {
	switch body := e.fact.Event.(type) {
	case domain.LinkCreated:
		return string(body.Reason)
	case domain.LinkRetargeted:
		return string(body.Reason)
	case domain.LinkBlocked:
		return string(body.Reason)
	case domain.LinkUnblocked:
		return string(body.Reason)
	case domain.LinkDisabled:
		return string(body.Reason)
	case domain.LinkEnabled:
		return string(body.Reason)
	}
	return ""
}

func (e event) isRepair() bool { return e.fact.Actor == domain.JobRecover.Actor() }
