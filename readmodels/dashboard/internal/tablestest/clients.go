package tablestest

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

func feeds(t *testing.T, f *fixture) {
	f.log.Write("stays", testlog.Created("stays"))
	f.log.Write("moves", testlog.Created("moves"), domain.LinkTransferred{From: "shop", To: "cafe"})
	f.catchUp()
	f.log.Write("moves", domain.LinkDisabled{})
	f.log.Write("stays", domain.LinkDisabled{})
	f.catchUp()
	queries := dashboard.NewQueries(f.tables, f.log)
	for want, owners := range map[string][]domain.OwnerID{
		"stays0 moves0 moves1 stays1 ":        {"shop"},
		"moves1 moves2 ":                      {"nobody", "cafe"},
		"stays0 moves0 moves1 moves2 stays1 ": {"cafe", "shop"},
	} {
		var got string
		for after, more := (eventstore.Position{}), true; more; {
			feed, err := queries.Feed(t.Context(), owners, after, 2)
			f.check(err)
			for _, entry := range feed.Entries {
				got += fmt.Sprintf("%s%d ", entry.Code, entry.Revision)
				after = entry.Position
			}
			more = len(feed.Entries) == 2
		}
		if got != want {
			t.Errorf("the feed of %v is %q, want %q", owners, got, want)
		}
	}
}

func tagCounts(t *testing.T, f *fixture) {
	for _, code := range []domain.Code{"stays", "moves", "purged", "retagged"} {
		f.log.Write(code, testlog.Created(code), domain.LinkDescribed{Tags: []domain.Tag{"all", domain.Tag(code)}})
	}
	f.catchUp()
	f.log.Write("moves", domain.LinkTransferred{From: "shop", To: "cafe"})
	f.log.Write("purged", domain.LinkPurged{})
	f.log.Write("retagged", domain.LinkDescribed{Tags: []domain.Tag{"é", "Z", "all"}})
	f.catchUp()
	for owner, want := range map[domain.OwnerID]string{
		"shop": "[{Z 1} {all 2} {stays 1} {é 1}]",
		"cafe": "[{all 1} {moves 1}]",
		"":     "[{Z 1} {all 3} {moves 1} {stays 1} {é 1}]",
	} {
		var counts []dashboard.TagCount
		for cursor, more := "", true; more; more = cursor != "" {
			page, err := dashboard.NewQueries(f.tables, f.log).Tags(t.Context(), owner, cursor, 2)
			f.check(err)
			counts = append(counts, page.Items...)
			cursor = page.Next
		}
		if got := fmt.Sprint(counts); got != want {
			t.Errorf("the tags of %q are %s, want %s", owner, got, want)
		}
	}
}

func externalIDs(t *testing.T, f *fixture) {
	f.log.Write("plain", testlog.Created("plain"))
	for _, code := range []domain.Code{"stays", "moves"} {
		f.log.Write(code, testlog.Created(code), domain.LinkExternalIDChanged{ExternalID: "order"})
	}
	f.catchUp()
	f.log.Write("moves", domain.LinkTransferred{From: "shop", To: "cafe"})
	f.catchUp()
	queries := dashboard.NewQueries(f.tables, f.log)
	for owner, want := range map[domain.OwnerID][]domain.Code{"shop": {"stays"}, "cafe": nil} {
		filter := dashboard.Filter{Owner: owner, ExternalID: "order"}
		matches, err := queries.Matches(t.Context(), filter, 10, time.Now())
		f.check(err)
		if got := codesOf(f.page(filter, "", 10).Items); !slices.Equal(got, want) || len(matches) != len(want) {
			t.Errorf("%s has %v, and the matches %v; want %v", owner, got, matches, want)
		}
	}
	for id, want := range map[domain.ExternalID]int{"": 1, "order": 1, "other": 0} {
		wanted := domain.NewLink{
			Owner: "shop", URL: "https://example.org/stays", ShortDomain: domain.DefaultShortDomain, ExternalID: id,
		}
		codes, _, err := queries.LinksLike(t.Context(), wanted)
		f.check(err)
		if len(codes) != want {
			t.Errorf("a link like one with the external ID %q: %v", id, codes)
		}
	}
}
