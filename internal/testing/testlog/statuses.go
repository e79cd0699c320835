package testlog

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"linkledger/domain"
)

// A History is one link's events, and the link that they add up to.
type History struct {
	Events []domain.Event
	Link   domain.Link
}

// StatusHistories gives a link for every combination of the facts that decide a status, for holding a read model to
// the domain. Their expiries are an hour before now, now, and a day after it. Their starts are now, and in an hour.
// It fails the test if the domain has a status that none of them reaches, so a new status must add its facts here.
func StatusHistories(t testing.TB, now time.Time) []History {
	t.Helper()
	expiresIn := func(wait time.Duration) domain.Event {
		return domain.LinkExpiryChanged{ExpiresAt: new(domain.Instant(now.Add(wait)))}
	}
	startsIn := func(wait time.Duration) domain.Event {
		return domain.LinkStartChanged{StartsAt: new(domain.Instant(now.Add(wait)))}
	}
	// A link has one event of each row, or none.
	facts := [][]domain.Event{
		{domain.LinkDisabled{}},
		{expiresIn(-time.Hour), expiresIn(0), expiresIn(24 * time.Hour)},
		{startsIn(0), startsIn(time.Hour)},
		{domain.LinkExhausted{}},
		{domain.LinkDeleted{}},
		{Blocked()},
		{domain.LinkPurged{}},
	}
	combinations := [][]domain.Event{nil}
	for _, alternatives := range facts {
		for _, earlier := range combinations {
			for _, event := range alternatives {
				combinations = append(combinations, append(slices.Clone(earlier), event))
			}
		}
	}
	histories := make([]History, len(combinations))
	for i, events := range combinations {
		history := &histories[i]
		history.Events = append([]domain.Event{Created(domain.Code(fmt.Sprintf("c%04d", i)))}, events...)
		for revision, event := range history.Events {
			history.Link = history.Link.Evolve(domain.Fact{Event: event, Revision: domain.Revision(revision), At: now})
		}
	}
	for _, status := range domain.Statuses() {
		if !slices.ContainsFunc(histories, func(h History) bool { return h.Link.Status(now) == status }) {
			t.Fatalf("no combination of facts makes a link %s: add its event to StatusHistories", status)
		}
	}
	return histories
}
