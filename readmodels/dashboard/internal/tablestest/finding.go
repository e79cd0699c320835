package tablestest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/readmodels/dashboard"
)

// The first of each list is common, and the last is rare.
var (
	sampleWords = []string{"menu", "ÄPFEL", `"q"`, "a*b", "日本語", "日本", "near(", "x\uffffy", "😀😀😀", "5%_"}
	sampleTags  = []domain.Tag{"food", "Food", `a"b\`, "x\u2028y", "1"}
	sampleHosts = []string{"a.shop.example", "b.shop.example", "other.example", "shop.example"}
)

func pick[T any](random *rand.Rand, values []T) T {
	return values[min(int(random.ExpFloat64()*1.5), len(values)-1)]
}

func describe(random *rand.Rand) domain.LinkDescribed {
	title := pick(random, sampleWords) + " " + pick(random, sampleWords)
	described := domain.LinkDescribed{Title: domain.Title(title)}
	if random.IntN(4) > 0 {
		described.Tags = []domain.Tag{pick(random, sampleTags)}
	}
	return described
}

// destination is sometimes too long for its words to be indexed.
func destination(random *rand.Rand) domain.Destination {
	padding := strings.Repeat("-", pick(random, []int{0, 0, 0, 0, 0, 2000}))
	return domain.Destination("https://" + pick(random, sampleHosts) + "/" + padding + "end")
}

// findingAgrees has enough links that some lists need a scan, some an index, and some both.
func findingAgrees(t *testing.T, f *fixture) {
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // The test must be the same each time.
	links := make([]domain.Link, 2000)
	var records []eventstore.Record
	write := func(i int, event domain.Event) {
		revision := eventstore.NoStream
		if links[i].Exists() {
			revision = links[i].Revision
		}
		links[i] = links[i].Evolve(domain.Fact{Event: event, Revision: revision + 1})
		records = append(records, testlog.Encode(t, eventstore.LinkStream(links[i].Code), revision, event)...)
	}
	flush := func() {
		f.check(f.log.AppendMany(t.Context(), records))
		records = nil
		f.catchUp()
	}
	for i := range links {
		described := describe(random)
		write(i, domain.LinkCreated{
			Code: domain.Code(fmt.Sprintf("c%04d", i)), Owner: pick(random, []domain.OwnerID{"shop", "shop", "zoo"}),
			URL: destination(random), Title: described.Title, Tags: described.Tags,
			CreatedAt: time.Unix(int64(i/3), 0).UTC(),
		})
	}
	flush()
	f.check(f.rebuild())
	for range 2 {
		for _, i := range random.Perm(len(links))[:400] {
			write(i, pick(random, []domain.Event{
				describe(random), domain.LinkRetargeted{URL: destination(random)}, domain.LinkDisabled{},
			}))
		}
		flush()
	}
	slices.Reverse(links)
	for _, filter := range sampleFilters() {
		want := codesOf(slices.DeleteFunc(slices.Clone(links), func(l domain.Link) bool { return !picks(filter, l) }))
		if got := f.everyPage(filter); !slices.Equal(got, want) {
			t.Errorf("%+v: got %d links, want %d, or in another order", filter, len(got), len(want))
		}
	}
}

func sampleFilters() []dashboard.Filter {
	filters := []dashboard.Filter{
		{Search: "-end"},
		{Search: "/end äpfel"},
		{Search: "-end", Owner: "zoo"},
		{Search: "end 😀😀😀", Owner: "shop"},
		{Search: "menuenu"},
		{Domain: "shop.example"},
		{Domain: "other.example", Search: "日"},
		{Domain: "a.shop.example", Tag: "food", Search: "menu"},
		{Domain: "shop.example", Owner: "zoo"},
		{Search: "menu", Owner: "shop", Status: domain.StatusDisabled},
		{Tag: "food", Status: domain.StatusActive},
	}
	for _, word := range sampleWords {
		filters = append(filters, dashboard.Filter{Search: word})
	}
	for _, tag := range sampleTags {
		filters = append(filters, dashboard.Filter{Tag: tag})
	}
	return filters
}

// picks says what a filter means, with no database.
func picks(filter dashboard.Filter, link domain.Link) bool {
	text := strings.ToLower(fmt.Sprint(link.Code, " ", link.Title, " ", link.URL, " ", link.Tags))
	for word := range strings.FieldsSeq(strings.ToLower(filter.Search)) {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return (filter.Owner == "" || filter.Owner == link.Owner) &&
		(filter.Status == "" || filter.Status == link.Standing()) &&
		(filter.Tag == "" || slices.Contains(link.Tags, filter.Tag)) &&
		(filter.Domain == "" || filter.Domain.Covers(link.URL.Host()))
}

func (f *fixture) everyPage(filter dashboard.Filter) []domain.Code {
	var codes []domain.Code
	for cursor, more := "", true; more; more = cursor != "" {
		page := f.page(filter, cursor, 300)
		codes = append(codes, codesOf(page.Items)...)
		cursor = page.Next
	}
	return codes
}
