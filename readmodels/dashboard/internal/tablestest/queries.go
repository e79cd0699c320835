package tablestest

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

func statusFilter(t *testing.T, f *fixture) {
	// An import can bring the expiry whose Unix time is 0.
	past, future := time.Unix(0, 0).UTC(), domain.Instant(time.Now().Add(time.Hour))
	facts := []domain.Event{
		domain.LinkDisabled{}, domain.LinkExpiryChanged{ExpiresAt: &future}, domain.LinkExpiryChanged{ExpiresAt: &past},
		domain.LinkDeleted{}, testlog.Blocked(), domain.LinkPurged{},
	}
	want := map[domain.Status][]domain.Code{}
	for combination := range 1 << len(facts) {
		code := domain.Code(fmt.Sprint("c", combination))
		f.log.Write(code, testlog.Created(code))
		if combination%3 == 0 {
			f.catchUp() // so that some rows are updated, not only inserted
		}
		for i, fact := range facts {
			if combination&(1<<i) != 0 {
				f.log.Write(code, fact)
			}
		}
		link, err := eventstore.LoadLink(t.Context(), f.log, code)
		f.check(err)
		want[link.Status(time.Now())] = slices.Insert(want[link.Status(time.Now())], 0, code)
	}
	f.catchUp()
	if len(want) != 6 {
		t.Fatalf("the links have %d statuses, not all 6", len(want))
	}
	for status, codes := range want {
		if got := codesOf(f.page(dashboard.Filter{Status: status}, "", 100).Items); !slices.Equal(got, codes) {
			t.Errorf("%s: got %v, want %v", status, got, codes)
		}
	}
}

func otherFilters(t *testing.T, f *fixture) {
	at := domain.Instant(time.Now())
	for _, created := range []domain.LinkCreated{
		{
			Code: "c", Owner: "shop", URL: "https://example.org/gr%C3%B6%C3%9Fe?x=%00%FF",
			Title: "100% Äpfel", Tags: []domain.Tag{"food", "print run"},
		},
		{
			Code: "b", Owner: "shop", URL: "https://example.net/a_b",
			Title: `1000 "pears" \o/`, Tags: []domain.Tag{"seafood", "Food"},
		},
		{Code: "Zoo", Owner: "zoo", URL: "https://A.example.net./a-b", Tags: []domain.Tag{"food"}},
	} {
		created.CreatedAt = at
		f.log.Write(created.Code, created)
	}
	f.catchUp()
	for filter, want := range map[dashboard.Filter]string{
		{}:                            "[c b Zoo]",
		{Owner: "zoo"}:                "[Zoo]",
		{Tag: "food"}:                 "[c Zoo]",
		{Tag: "print run"}:            "[c]",
		{Tag: "print"}:                "[]",
		{Tag: "food", Owner: "shop"}:  "[c]",
		{Domain: "example.net"}:       "[b Zoo]",
		{Domain: "a.example.net"}:     "[Zoo]",
		{Domain: "ample.net"}:         "[]",
		{Domain: "example"}:           "[]",
		{Search: "ZOO"}:               "[Zoo]",
		{Search: "äPFEL"}:             "[c]",
		{Search: "größe"}:             "[c]",
		{Search: "gr%C3%B6"}:          "[c]",
		{Search: "100%"}:              "[c]",
		{Search: "a_b"}:               "[b]",
		{Search: `\o`}:                "[b]",
		{Search: "example.net pears"}: "[b]",
		{Search: "seafood"}:           "[b]",
		{Search: "'; --"}:             "[]",
	} {
		if got := fmt.Sprint(codesOf(f.page(filter, "", 100).Items)); got != want {
			t.Errorf("%+v: got %s, want %s", filter, got, want)
		}
	}
}

func paging(t *testing.T, f *fixture) {
	var want, got []domain.Code
	for i := range 20 {
		created := testlog.Created(domain.Code(fmt.Sprintf("c%02d", i)))
		created.CreatedAt = time.Unix(int64(i/3), 0).UTC() // so that pages end inside ties
		f.log.Write(created.Code, created)
		want = slices.Insert(want, 0, created.Code)
	}
	f.catchUp()
	for cursor, pages := "", 0; pages == 0 || cursor != ""; pages++ {
		page := f.page(dashboard.Filter{}, cursor, 5)
		got = append(got, codesOf(page.Items)...)
		cursor = page.Next
		if pages > 3 {
			t.Fatalf("there is a fifth page, after %v", got)
		}
		code := domain.Code(fmt.Sprint("new", pages))
		f.log.Write(code, testlog.Created(code))
		f.catchUp()
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	for _, cursor := range []string{"!", "MTIz", "MSAA"} {
		_, err := dashboard.NewQueries(f.tables, f.log).
			Links(t.Context(), dashboard.Filter{}, cursor, 5, time.Now())
		if !errors.Is(err, dashboard.ErrBadCursor) {
			t.Errorf("cursor %q: %v", cursor, err)
		}
	}
}

func purge(t *testing.T, f *fixture) {
	created := testlog.Created("menu")
	found := func() int {
		f.catchUp()
		wanted := domain.NewLink{Owner: created.Owner, URL: created.URL, ShortDomain: domain.DefaultShortDomain}
		reusable, _, err := dashboard.NewQueries(f.tables, f.log).LinksLike(t.Context(), wanted)
		f.check(err)
		return len(reusable) + len(f.page(dashboard.Filter{Search: "example.org"}, "", 10).Items)
	}
	f.log.Write("menu", created)
	if found() != 2 {
		t.Error("the link is not found by its destination")
	}
	f.log.Write("menu", domain.LinkPurged{})
	if found() != 0 || f.page(dashboard.Filter{}, "", 10).Items[0].URL != "" {
		t.Error("the destination outlived the purge")
	}
}

func dueLinks(t *testing.T, f *fixture) {
	past := domain.Instant(time.Now().Add(-time.Minute))
	lapsed := domain.LinkExpiryChanged{ExpiresAt: &past}
	for code, events := range map[domain.Code][]domain.Event{
		"plain":      nil,
		"unrecorded": {lapsed, testlog.Blocked()},
		"recorded":   {lapsed, domain.LinkExpired{ExpiresAt: past}},
		"fallback":   {lapsed, domain.LinkExpired{ExpiresAt: past}, domain.LinkFallbackChanged{URL: "tel:1"}},
		"deleted":    {domain.LinkDeleted{}},
		"blocked":    {domain.LinkDeleted{}, testlog.Blocked()},
		"held":       {domain.LinkDeleted{}, domain.LinkHeld{By: "rita"}},
		"theirs":     {domain.LinkTransferred{To: "sued"}, domain.LinkDeleted{}},
		"given":      {domain.LinkTransferred{To: "sued"}, domain.LinkTransferred{To: "shop"}, domain.LinkDeleted{}},
		"gone":       {lapsed, domain.LinkDeleted{}, domain.LinkPurged{}},
	} {
		f.log.Write(code, append([]domain.Event{testlog.Created(code)}, events...)...)
	}
	f.log.WriteStream(eventstore.AccountStream("sued"),
		domain.AccountCreated{AccountID: "sued"}, domain.AccountHeld{By: "rita"})
	f.log.WriteStream(eventstore.AccountStream("shop"), domain.AccountCreated{AccountID: "shop"},
		domain.AccountHeld{By: "rita"}, domain.AccountReleased{PlacedBy: []domain.AccountID{"rita"}})
	f.catchUp()
	for keep, want := range map[domain.Retention]string{
		{}: "[unrecorded]", {Deleted: 3 * time.Hour, Expired: 3 * time.Hour}: "[unrecorded]",
		{Deleted: time.Hour}: "[deleted unrecorded]", {Expired: time.Hour}: "[recorded unrecorded]",
	} {
		due, err := f.tables.Due(t.Context(), keep, time.Now().Add(2*time.Hour), 10)
		if got := fmt.Sprint(slices.Sorted(slices.Values(codesOf(due)))); err != nil || got != want {
			t.Errorf("%+v: got %s, %v; want %s", keep, got, err, want)
		}
	}
}

func staleness(t *testing.T, f *fixture) {
	f.log.Write("menu", testlog.Created("menu"))
	if page := f.page(dashboard.Filter{}, "", 10); !page.Stale {
		t.Error("with no worker, the list is not marked stale")
	}
	f.catchUp()
	if f.page(dashboard.Filter{}, "", 10).Stale {
		t.Error("a current list is marked stale")
	}
	f.check(f.log.Close())
	if page := f.page(dashboard.Filter{}, "", 10); !page.Stale || len(page.Items) != 1 {
		t.Errorf("with the log down, got %+v", page)
	}
}
