package scan

import (
	"fmt"
	"slices"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// With smallQuota, NewLinks can make 60 requests at once. An account's allowance and the backlog's share are 30 each,
// which is one batch of costly links.
const smallQuota = 1200

// costlyRows gives links whose destinations each have 30 prefixes.
func costlyRows(count int) []wire.ImportLink {
	links := rows(count)
	for i := range links {
		links[i].URL = fmt.Sprintf("https://a.b.c.d.s%d.example/1/2/3/4?5", i)
	}
	return links
}

func (w world) expectReported(want ...domain.Code) {
	w.t.Helper()
	got := wire.Map(w.reports(), func(report domain.Report) domain.Code { return report.Code })
	slices.Sort(got)
	if !slices.Equal(got, want) {
		w.t.Errorf("reported %v, want %v", got, want)
	}
}

func (w world) askAboutAll(scanner *Scanner) error {
	return scanner.AskSafeBrowsing(w.t.Context(), w.log.All(eventstore.Position{}))
}

func TestAFloodHoldsUpNoOtherAccountAndIsCheckedInTheEnd(t *testing.T) {
	w := newWorld(t)
	service := w.start().Commands
	for batch := range slices.Chunk(costlyRows(800), 200) { // One import's rows reach the log in any order.
		must(service.Import(t.Context(), shop, wire.ImportOptions{}, batch))
	}
	retarget := wire.LinkChanges{URL: wire.Set("https://moved.example/")}
	must(service.Edit(t.Context(), shop, commands.Change{Code: "link0"}, retarget))
	zoo := domain.Caller{Account: "zoo", Roles: shop.Roles}
	must(service.Import(t.Context(), zoo, wire.ImportOptions{}, []wire.ImportLink{
		{Code: "tickets", URL: "https://zoo.example/"},
	}))
	for _, name := range []string{"zoo", "s300", "s599", "s700", "moved"} {
		w.google.List(name + ".example/")
	}

	w.quota = smallQuota
	before := w.google.Requests()
	if err := w.askAboutAll(w.start()); err != nil {
		t.Fatal(err)
	}
	w.expectReported("tickets")
	if made := w.google.Requests() - before; made > 31 {
		t.Errorf("it made %d requests, want at most one allowance and one more", made)
	}

	for range 4 { // Each new process has full shares.
		if err := w.start().drainBacklog(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	w.expectReported("link0", "link300", "link599", "link700", "tickets")
	before = w.google.Requests()
	if err := w.start().drainBacklog(t.Context()); err != nil || w.google.Requests() != before {
		t.Errorf("the backlog was not empty: %v", err)
	}
}

func TestFailedChecksDoNotUseUpAnAllowance(t *testing.T) {
	w := newWorld(t)
	must(w.start().Commands.Import(t.Context(), shop, wire.ImportOptions{}, rows(1)))
	w.quota = smallQuota
	scanner := w.start()
	w.google.SetDown(true)
	for range 40 {
		if w.askAboutAll(scanner) == nil {
			t.Fatal("the link was deferred, or taken as checked")
		}
	}
	if !scanner.Screen.SafeBrowsing.Allows(shop.Account, 30) {
		t.Error("the account was charged")
	}
}
