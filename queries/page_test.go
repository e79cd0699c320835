package queries_test

import (
	"errors"
	"slices"
	"testing"

	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/queries"
	"linkledger/readmodels/dashboard"
)

func TestAListRefusesABadCursorEvenIfTheCallerCanSeeNoneOfIt(t *testing.T) {
	c, ctx := core.New(t), t.Context()
	stranger := c.NewAccount("Sam", domain.RoleOwner).Caller
	other := string(c.Admin.Account)
	paging := queries.Paging{Cursor: "not a cursor", Limit: 1}
	_, linksErr := c.Queries.Links(ctx, stranger, queries.LinkFilter{Owner: other}, paging)
	_, appealsErr := c.Queries.Appeals(ctx, stranger, queries.AppealFilter{Owner: other}, paging)
	if !errors.Is(linksErr, dashboard.ErrBadCursor) || !errors.Is(appealsErr, dashboard.ErrBadCursor) {
		t.Errorf("Links gave %v and Appeals gave %v, want %v", linksErr, appealsErr, dashboard.ErrBadCursor)
	}
}

func TestAnAppealHasTheStartOfALongHistoryAndACaseHasItsEnd(t *testing.T) {
	const kept = 1000
	c, ctx := core.New(t), t.Context()
	admin := c.Admin.Caller
	disputeLink(t, c, admin, "long")
	edits := slices.Repeat([]domain.Event{domain.LinkDescribed{Title: "Again"}}, kept)
	c.Log.Write("long", edits...)
	c.CatchUp()
	end := must(c.Queries.Link(ctx, admin, "long")).Revision

	first := must(c.Queries.Appeal(ctx, admin, "long.1")).History
	if len(first) != kept || first[0].Revision != 0 {
		t.Errorf("the appeal has %d events from revision %d, want %d from 0", len(first), first[0].Revision, kept)
	}
	last := must(c.Queries.Case(ctx, admin, "long")).History
	if got := last[len(last)-1].Revision; len(last) != kept || got != end {
		t.Errorf("the case has %d events up to revision %d, want %d up to %d", len(last), got, kept, end)
	}
}
