package tablestest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

// expect requires that a filter picks these links, in any order, when it is read a link at a time.
func (f *fixture) expect(filter dashboard.Filter, want ...domain.Code) {
	f.t.Helper()
	var got []domain.Code
	for cursor, more := "", true; more; more = cursor != "" {
		page := f.page(filter, cursor, 1)
		got = append(got, codesOf(page.Items)...)
		cursor = page.Next
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		f.t.Errorf("%+v: got %v, want %v", filter, got, want)
	}
}

func targets(urls ...string) domain.LinkTargetsChanged {
	conditions := slices.Repeat([]domain.Condition{{Country: "DE"}}, len(urls))
	return domain.LinkTargetsChanged{Conditions: conditions, URLs: domain.TargetURLs(strings.Join(urls, "\n"))}
}

func everyStatus(t *testing.T, f *fixture) {
	want := map[domain.Status][]domain.Code{}
	for _, history := range testlog.StatusHistories(t, time.Now()) {
		f.log.Write(history.Link.Code, history.Events...)
		status := history.Link.Status(time.Now())
		want[status] = append(want[status], history.Link.Code)
	}
	f.catchUp()
	for _, status := range domain.Statuses() {
		got := slices.Sorted(slices.Values(f.everyPage(dashboard.Filter{Status: status})))
		if len(got) == 0 || !slices.Equal(got, slices.Sorted(slices.Values(want[status]))) {
			t.Errorf("%s: got %v, want %v", status, got, want[status])
		}
	}
}

func everyDestination(t *testing.T, f *fixture) {
	queries := dashboard.NewQueries(f.tables, f.log)
	expectOn := func(name domain.Domain, want ...domain.Code) {
		t.Helper()
		f.expect(dashboard.Filter{Domain: name}, want...)
		f.expect(dashboard.Filter{Domain: name, Search: "example"}, want...)
		f.expect(dashboard.Filter{Search: string(name)}, want...)
		target := domain.SweepTarget{Domain: name}
		count, _, err := queries.CountTarget(t.Context(), target)
		f.check(err)
		var sweep domain.Sweep
		sweep.SweepTarget = target
		unswept, err := queries.Unswept(t.Context(), sweep)
		f.check(err)
		appeals, err := queries.Appeals(t.Context(), dashboard.AppealFilter{Domain: name}, "", 10)
		f.check(err)
		if count != len(want) || len(unswept) != len(want) || len(appeals.Items) != len(want) {
			t.Errorf("%s: counted %d, to sweep %v, appeals %v; want %v", name, count, unswept, appeals.Items, want)
		}
	}
	f.log.Write("app", testlog.Created("app"),
		targets("https://a.bad.example/1", "https://b.bad.example/", "tel:+1555"),
		testlog.Blocked(), domain.AppealFiled{AppealID: "a1"})
	f.log.Write("late", testlog.Created("late"), domain.LinkFallbackChanged{URL: "https://bad.example/"},
		testlog.Blocked(), domain.AppealFiled{AppealID: "a2"})
	f.log.Write("plain", testlog.Created("plain"))
	f.catchUp()
	expectOn("bad.example", "app", "late")
	expectOn("a.bad.example", "app")
	ever := dashboard.Filter{EverLedTo: dashboard.DestinationFilter{Domain: "bad.example"}}
	f.expect(ever, "app", "late")

	f.log.Write("app", targets("https://good.example/"))
	f.log.Write("late", domain.LinkPurged{})
	f.catchUp()
	f.check(f.rebuild())
	expectOn("bad.example")
	expectOn("good.example", "app")
	f.expect(ever, "app", "late")
	f.expect(dashboard.Filter{EverLedTo: dashboard.DestinationFilter{URL: "https://a.bad.example/1"}}, "app")

	var longest []string
	for i := range 20 {
		longest = append(longest, fmt.Sprintf("https://n%d.long.example/%s", i, strings.Repeat("x", 8000)))
	}
	f.log.Write("app", targets(longest...))
	f.catchUp()
	expectOn("good.example")
	expectOn("n19.long.example", "app")
}

func shortDomains(t *testing.T, f *fixture) {
	longest := domain.NewCode("bolt", domain.Path(strings.Repeat("ü", 100)))
	wide := domain.NewCode(domain.DefaultShortDomain, "docs/größe")
	for _, code := range []domain.Code{"sale", "bolt~sale", longest, wide, "bolt~limited", "about"} {
		created := testlog.Created(code)
		created.URL = "https://example.org/"
		if code == "about" {
			created.Title = "All about bolt.example/sale"
		}
		f.log.Write(code, created)
	}
	f.log.Write("bolt~limited", domain.LinkVisitLimitChanged{MaxVisits: new(5)})
	f.log.WriteStream(eventstore.VisitStream("bolt~limited"), domain.VisitsTaken{Code: "bolt~limited", Visits: 1})
	f.catchUp()
	f.expect(dashboard.Filter{ShortDomain: "bolt"}, "bolt~sale", longest, "bolt~limited")
	f.expect(dashboard.Filter{ShortDomain: domain.DefaultShortDomain, Owner: "shop"}, "sale", wide, "about")
	f.expect(dashboard.Filter{Search: "docs/GRÖSSE"}, wide)

	named := dashboard.ShortURLWord{Word: "bolt.example/sale", Sought: domain.Sought{Exact: "bolt~sale"}}
	f.expect(dashboard.Filter{Search: named.Word, ShortURL: named}, "bolt~sale", "about")
	f.expect(dashboard.Filter{Search: named.Word + " about", ShortURL: named}, "about")
	f.expect(dashboard.Filter{Search: named.Word, ShortURL: named, Owner: "zoo"})

	wanted := domain.NewLink{Owner: "shop", URL: "https://example.org/", ShortDomain: "bolt"}
	like, _, err := dashboard.NewQueries(f.tables, f.log).LinksLike(t.Context(), wanted)
	slices.Sort(like)
	if want := []domain.Code{"bolt~sale", longest}; err != nil || !slices.Equal(like, want) {
		t.Errorf("LinksLike = %v, %v; want %v", like, err, want)
	}
}
