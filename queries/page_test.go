package queries_test

import (
	"errors"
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
