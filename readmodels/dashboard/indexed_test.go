package dashboard_test

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
	"linkledger/readmodels/dashboard/postgres"
)

var links = flag.Int("links", 40_000, "how many links the index test lists from")

// sample makes link i. One account owns half of the links, and a few are tagged rare, blocked or expired.
func sample(i int) []domain.Event {
	word := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, i)))
	created := domain.LinkCreated{
		Code: domain.Code(
			word[:12],
		),
		Owner:     domain.AccountID(fmt.Sprint("owner", i%2*(i%1000))),
		CreatedAt: time.Unix(int64(1e9+i), 0).UTC(),
		URL: domain.Destination(
			fmt.Sprintf("https://site%d.example/articles/%s?utm_source=newsletter", i%5000, word[12:28]),
		),
		Title: domain.Title("Article " + word[28:36]),
		Tags:  []domain.Tag{domain.Tag(fmt.Sprint("tag", i%10))},
	}
	switch i % 10_000 {
	case 0:
		created.Tags = []domain.Tag{"rare"}
	case 2:
		created.ExpiresAt = created.CreatedAt.Add(time.Hour)
	case 4:
		return []domain.Event{created, testlog.Blocked()}
	}
	return []domain.Event{created}
}

// It counts the pages that each query touches, which unlike its time does not depend on the machine.
func TestListsAndSearchesOnPostgreSQLStayIndexed(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	tables, err := postgres.Open(t.Context(), services.Postgres(t), "epoch")
	check(err)
	t.Cleanup(func() { _ = tables.Close() })
	draft, err := tables.NewDraft(t.Context())
	check(err)
	var at eventstore.Bookmark
	// The rare tag comes late, so that the planner's sample is sure to lack it.
	var batch, late []eventstore.Record
	var middle domain.Link
	for i := range *links {
		events := sample(i)
		link := domain.Link{}.Evolve(domain.Fact{Event: events[0]})
		if i == *links/2 {
			middle = link
		}
		records := testlog.Encode(t, eventstore.LinkStream(link.Code), eventstore.NoStream, events...)
		if link.Tags[0] == "rare" {
			late = append(late, records...)
		} else {
			batch = append(batch, records...)
		}
		if len(batch) >= 2000 || i == *links-1 && len(batch) > 0 {
			check(draft.Apply(t.Context(), at, batch))
			at, batch = batch[len(batch)-1].Bookmark(), nil
		}
	}
	check(draft.Finish(t.Context()))
	check(draft.Switch(t.Context(), at, func(context.Context) ([]eventstore.Record, error) { return nil, nil }))
	check(tables.Apply(t.Context(), at, late))

	for _, filter := range []dashboard.Filter{
		{},
		{Owner: "owner0"},
		{Owner: "owner7"},
		{Tag: "tag3"},
		{Tag: "rare"},
		{Owner: "owner0", Tag: "rare"},
		{Tag: "zzqqzz"},
		{Status: domain.StatusActive},
		{Status: domain.StatusBlocked},
		{Status: domain.StatusExpired},
		{Owner: "owner0", Status: domain.StatusBlocked},
		{Search: "newsletter"},
		{Search: "site1234.example"},
		{Search: string(middle.Code)},
		{Owner: "owner0", Search: string(middle.Title)},
		{Search: "zzqqzz"},
	} {
		for _, after := range []domain.Link{{}, middle} {
			cost, err := tables.Explain(t.Context(), filter, after)
			check(err)
			t.Logf("%+v, deep %v: %+v", filter, after.Exists(), cost)
			if cost.Pages > cost.TablePages/10 ||
				cost.Rows == 0 && !after.Exists() && filter.Search != "zzqqzz" && filter.Tag != "zzqqzz" {
				t.Errorf("%+v, deep %v: %+v", filter, after.Exists(), cost)
			}
		}
	}
}
