package storetest

import (
	"cmp"
	"errors"
	"slices"
	"testing"

	"linkledger/clicks"
	"linkledger/domain"
)

// An IdentifiedStore is a click store that records its log.
type IdentifiedStore interface {
	clicks.Store
	clicks.IdentifiedStore
}

// RunIdentity checks how an empty store records its log, and samples its links.
func RunIdentity(t *testing.T, store IdentifiedStore) {
	t.Helper()
	f := fixture{t: t, Store: store}
	served := func() domain.LogID {
		log, err := store.ServedLog(t.Context())
		f.check(err)
		return log
	}
	sample := func(limit int) []clicks.ClickedLink {
		links, err := store.SampleLinks(t.Context(), limit)
		f.check(err)
		slices.SortFunc(links, func(a, b clicks.ClickedLink) int { return cmp.Compare(a.Code, b.Code) })
		return links
	}
	f.expect("the log of an empty store", "", served())
	f.expect("the sample of an empty store", "[]", sample(5))

	edited := click("edited", "2026-03-05T12:00:00Z", clicks.Audience{})
	edited.Revision = 3
	f.add(click("old", "2026-03-01T12:00:00Z", clicks.Audience{}), edited)
	f.rollUp("2026-03-02")
	f.add(
		click("new", "2026-03-06T12:00:00Z", clicks.Audience{}),
		click("old", "2026-03-06T12:00:00Z", clicks.Audience{}),
	)
	f.expect("the sample", "[{edited shop 3} {new shop 0} {old shop 0}]", sample(5))
	f.expect("the size of a small sample", "2", len(sample(2)))
	f.expect("the log of a store with clicks and no record", "", served())

	f.check(store.RecordLog(t.Context(), "ours"))
	f.check(store.RecordLog(t.Context(), "ours"))
	if err := store.RecordLog(t.Context(), "theirs"); !errors.Is(err, clicks.ErrOtherLog) {
		t.Errorf("recording a second log gave %v, want %v", err, clicks.ErrOtherLog)
	}
	f.expect("the recorded log", "ours", served())
}
