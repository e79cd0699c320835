package queries_test

import (
	"slices"
	"testing"

	"linkledger/audit"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/testlog"
	"linkledger/queries"
)

func TestAnAppealShowsItsBlockHoweverManyEventsSurroundIt(t *testing.T) {
	const edits = 1200
	c, ctx := core.New(t), t.Context()
	admin := c.Admin.Caller
	block := testlog.Blocked()
	c.Log.Write("long", testlog.Created("long"))
	c.Log.WriteEdits("long", edits)
	c.Log.Write("long", block, domain.AppealFiled{AppealID: "long.1", BlockIDs: []domain.BlockID{block.BlockID}})
	c.Log.WriteEdits("long", edits)
	c.CatchUp()
	expectBlockAndLatest := func(when string) {
		t.Helper()
		last := must(c.Queries.Link(ctx, admin, "long")).Revision
		for _, history := range [][]audit.Entry{
			must(c.Queries.Appeal(ctx, admin, "long.1")).History,
			must(c.Queries.Appeals(ctx, admin, queries.AppealFilter{}, firstPage)).Items[0].History,
		} {
			inOrder := slices.IsSortedFunc(history, func(a, b audit.Entry) int { return int(a.Revision - b.Revision) })
			first := history[0]
			if first.Type != block.Type() || first.Revision != edits+1 || history[len(history)-1].Revision != last ||
				len(history) != 1001 || !inOrder {
				t.Errorf("%s, the history has %d events, from %s at %d", when, len(history), first.Type, first.Revision)
			}
		}
	}
	expectBlockAndLatest("while the block stands")
	owner := domain.Caller{Account: "shop", Roles: []domain.Role{domain.RoleOwner}}
	if _, shown := must(c.Queries.Appeal(ctx, owner, "long.1")).History[0].Data["note"]; shown {
		t.Error("the owner is shown the block's note")
	}
	must(c.Commands.Unblock(ctx, admin, commands.Change{Code: "long", Reason: "A mistake"}, domain.BlockChoice{}))
	expectBlockAndLatest("once the block is lifted")
}
