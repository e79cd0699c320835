package audit

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Filter picks events. Its zero parts match all. From is included and To is not.
type Filter struct {
	// Actor is an account's ID or a job's name.
	Actor string
	Type  domain.EventType
	// Link picks a link's own events, and those of its reports, its case and the sweeps that blocked it.
	Link domain.Code
	// Account picks what was done to an account or a team: its own events, its memberships, and the sweeps of it.
	Account  domain.OwnerID
	From, To time.Time
}

// A matcher applies a Filter during one search.
type matcher struct {
	Filter
	log eventstore.StreamReader
	// linkSubjects are the filter's link, and the sweeps that blocked it.
	linkSubjects []subject
	// shared has the sharedSubject of each stream that has been met.
	shared map[eventstore.Stream]subject
}

func newMatcher(ctx context.Context, log eventstore.StreamReader, filter Filter) (*matcher, error) {
	m := &matcher{Filter: filter, log: log, shared: map[eventstore.Stream]subject{}}
	if filter.Link == "" {
		return m, nil
	}
	link, err := eventstore.LoadLink(ctx, log, filter.Link)
	m.linkSubjects = []subject{linkSubject(filter.Link)}
	for _, id := range link.Sweeps() {
		m.linkSubjects = append(m.linkSubjects, sweepSubject(id))
	}
	return m, err
}

// terms gives terms of the index, of which every match outside the link's own stream has at least one.
// It gives none if any event can match.
func (m *matcher) terms() []string {
	switch {
	case m.Link != "":
		terms := make([]string, len(m.linkSubjects))
		for i, about := range m.linkSubjects {
			terms[i] = string(about)
		}
		return terms
	case m.Account != "":
		return []string{string(accountSubject(m.Account))}
	case m.Type != "" || m.Actor != "":
		return []string{termOf(m.Type, m.Actor)}
	}
	return nil
}

// matchOwn judges a record of the link's own stream.
func (m *matcher) matchOwn(_ context.Context, record eventstore.Record) (eventstore.Event, bool, error) {
	if m.Account != "" {
		return eventstore.Event{}, false, nil
	}
	return m.matchEnvelope(record)
}

// match judges any record, but never picks one of the link's own stream.
func (m *matcher) match(ctx context.Context, record eventstore.Record) (eventstore.Event, bool, error) {
	if m.Link == "" && m.Account == "" {
		return m.matchEnvelope(record)
	}
	if !hasSubjects(record.Stream) {
		return eventstore.Event{}, false, nil
	}
	event, matches, err := m.matchEnvelope(record)
	if !matches {
		return event, false, err
	}
	subjects, err := subjectsOf(event, func(stream eventstore.Stream) (subject, error) { return m.lookUp(ctx, stream) })
	isAbout := func(about subject) bool { return slices.Contains(subjects, about) }
	linkMatches := m.Link == "" || slices.ContainsFunc(m.linkSubjects, isAbout)
	accountMatches := m.Account == "" || isAbout(accountSubject(m.Account))
	return event, linkMatches && accountMatches, err
}

func (m *matcher) matchEnvelope(record eventstore.Record) (eventstore.Event, bool, error) {
	if m.Type != "" && m.Type != record.Type {
		return eventstore.Event{}, false, nil
	}
	event, err := eventstore.Decode(record)
	if err != nil {
		return event, false, err
	}
	inPeriod := !event.Time.Before(m.From) && (m.To.IsZero() || event.Time.Before(m.To))
	return event, inPeriod && (m.Actor == "" || m.Actor == event.Actor.ID), nil
}

// lookUp reads a stream's sharedSubject from the log.
func (m *matcher) lookUp(ctx context.Context, stream eventstore.Stream) (subject, error) {
	if shared, known := m.shared[stream]; known {
		return shared, nil
	}
	record, _, err := eventstore.ReadFirst(ctx, m.log, stream)
	if err != nil {
		return "", err
	}
	first, err := eventstore.Decode(record)
	m.shared[stream] = sharedSubject(first.Body)
	return m.shared[stream], err
}
