package tablestest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/internal/testing/testlog"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
)

// pastDestinations compares the tables with a record of where each link has led, as they follow and once rebuilt.
func pastDestinations(t *testing.T, f *fixture) {
	random := rand.New(rand.NewPCG(1, 7)) //nolint:gosec // A test must be repeatable.
	hosts := []string{"a.example", "www.a.example", "nota.example", "b.example"}
	ledTo := map[domain.Code][]string{}
	lead := func(code domain.Code, host string, page int) domain.Destination {
		url := fmt.Sprintf("https://%s/%d", host, page)
		ledTo[code] = append(ledTo[code], url)
		return domain.Destination(url)
	}
	var newestFirst []domain.Code
	for i := range 40 {
		created := testlog.Created(domain.Code(fmt.Sprint("c", i)))
		created.CreatedAt = time.Unix(int64(1e9+i), 0).UTC()
		created.URL = lead(created.Code, hosts[random.IntN(len(hosts))], random.IntN(3))
		newestFirst = slices.Insert(newestFirst, 0, created.Code)
		f.log.Write(created.Code, created)
		for range random.IntN(3) {
			if random.IntN(4) == 0 {
				f.catchUp()
			}
			moved := domain.LinkRetargeted{URL: lead(created.Code, hosts[random.IntN(len(hosts))], random.IntN(3))}
			f.log.Write(created.Code, moved)
		}
		if i%5 == 4 {
			f.log.Write(created.Code, domain.LinkPurged{})
		}
	}
	// This is more than a lookup's first budget, so that the links of b.example are found by a scan.
	var restless []domain.Event
	for page := range 600 {
		restless = append(restless, domain.LinkRetargeted{URL: lead("c0", "b.example", page)})
	}
	f.log.Write("c0", restless...)
	f.catchUp()

	compare := func() {
		for filter, part := range map[dashboard.DestinationFilter][]string{
			{Domain: "a.example"}:                {"//a.example/", "//www.a.example/"},
			{Domain: "b.example"}:                {"//b.example/"},
			{URL: "https://a.example/1"}:         {"//a.example/1$"},
			{URL: "http://B.example:80/%31#top"}: {"//b.example/1$"},
			{URL: "https://b.example/300"}:       {"//b.example/300$"},
		} {
			history := func(code domain.Code) string { return strings.Join(ledTo[code], "$") + "$" }
			want := slices.DeleteFunc(slices.Clone(newestFirst), func(code domain.Code) bool {
				isInHistory := func(text string) bool { return strings.Contains(history(code), text) }
				return !slices.ContainsFunc(part, isInHistory)
			})
			var got []domain.Code
			for cursor, more := "", true; more; more = cursor != "" {
				page := f.page(dashboard.Filter{EverLedTo: filter}, cursor, 3)
				got = append(got, codesOf(page.Items)...)
				cursor = page.Next
			}
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Errorf("%+v gives %v, want %v", filter, got, want)
			}
		}
	}
	compare()
	draft, err := f.tables.NewDraft(t.Context())
	f.check(err)
	f.check(projections.Rebuild(t.Context(), f.log, draft, func(projections.RebuildProgress) {}))
	compare()
}

func ownedAtATime(t *testing.T, f *fixture) {
	others := testlog.Created("others")
	others.Owner = "other"
	f.log.Write("others", others)
	for _, code := range []domain.Code{"a", "b", "c"} {
		f.log.Write(code, testlog.Created(code))
	}
	f.catchUp()
	then := f.page(dashboard.Filter{}, "", 1).Items[0].UpdatedAt
	testlog.Eventually(t, "the clock moves on", func() bool { return domain.Instant(time.Now()).After(then) })
	imported := testlog.Created("imported")
	imported.CreatedAt = then.AddDate(-1, 0, 0)
	f.log.Write("imported", imported)
	f.log.Write("a", domain.LinkPurged{})
	f.catchUp()

	for at, want := range map[time.Time][]domain.Code{
		then.Add(-time.Hour): nil,
		then:                 {"c", "b", "a"},
		then.Add(time.Hour):  {"imported", "c", "b", "a"},
	} {
		var got []domain.Code
		for cursor, more := "", true; more; more = cursor != "" {
			page, err := dashboard.NewQueries(f.tables, f.log).LinksOwnedAt(t.Context(), "shop", at, cursor, 2)
			f.check(err)
			for _, link := range page.Items {
				got = append(got, link.Code)
			}
			cursor = page.Next
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v from then, the account had %v, want %v", at.Sub(then), got, want)
		}
	}
}
