package queries_test

import (
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/queries"
	"linkledger/wire"
)

const firstURL = "https://example.org/first"

func TestAFloodOfReportsDoesNotHideAFinding(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	must(c.Commands.Create(ctx, c.Admin.Caller, wire.CreateLink{Alias: "menu", URL: firstURL}))
	for range 100 {
		must(c.Commands.FileReport(ctx, "menu", commands.FileReport{Reason: "Junk"}))
	}
	finding := domain.Finding{Evidence: "rule:1", Reason: "Listed", Source: domain.SourceRule, Blocks: true}
	if err := c.Commands.Flag(ctx, "menu", firstURL, finding); err != nil {
		t.Fatal(err)
	}
	found := must(c.Queries.Case(ctx, c.Admin.Caller, "menu", queries.ReportPage{}))
	if len(found.OpenReports()) != 101 || !found.DismissalRestores() {
		t.Errorf("the case has %d open reports; dismissing restores: %t",
			len(found.OpenReports()), found.DismissalRestores())
	}
}

func TestAReportInFormatVersion1ShowsTheDestinationOfItsTime(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	must(c.Commands.Create(ctx, c.Admin.Caller, wire.CreateLink{Alias: "menu", URL: firstURL}))
	reported := map[domain.ReportID]domain.Destination{"a": firstURL, "b": "https://example.org/after-a"}
	for _, id := range []domain.ReportID{"a", "b"} {
		c.Log.WriteStream(eventstore.ReportStream(id), domain.ReportFiled{ReportID: id, Code: "menu"})
		c.Log.Write("menu", domain.LinkRetargeted{URL: domain.Destination("https://example.org/after-" + id)})
	}
	for id, want := range reported {
		if got := must(c.Queries.Report(ctx, c.Admin.Caller, id)).URL; got != want {
			t.Errorf("report %s is about %s, want %s", id, got, want)
		}
	}
}

func TestACursorTellsAReviewerNothingOfTheReportsOnTheirOwnLink(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	insider := c.NewAccount("Insider", domain.RoleOwner, domain.RoleReviewer).Caller
	disputeLink(t, c, insider, "own")
	disputeLink(t, c, c.Admin.Caller, "other")
	page := must(c.Queries.Reports(ctx, insider, "", queries.Paging{Limit: 1}))
	if len(page.Items) != 1 || page.Next != "" {
		t.Errorf("the page has %d cases, and the cursor %q", len(page.Items), page.Next)
	}
}
