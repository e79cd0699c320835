package jobs

import (
	"errors"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/internal/testing/testlog"
)

func reviewerNamed(id domain.AccountID) domain.Caller {
	return domain.Caller{Account: id, Roles: []domain.Role{domain.RoleOwner, domain.RoleReviewer}}
}

// own makes a link to example.org for a reviewer.
func (f sweepFixture) own(code domain.Code, owner domain.Caller) {
	created := testlog.Created(code)
	created.Owner = owner.Account.Owner()
	f.log.Write(code, created)
}

func (f sweepFixture) expectOnlySweep(status domain.SweepStatus, stillBlocked int) {
	f.t.Helper()
	f.expectBlocked("example.org", stillBlocked)
	sweep := must(f.Dashboard.Sweeps(f.t.Context(), "", 10)).Items[0]
	if sweep.Status != status || sweep.StillBlocked != stillBlocked {
		f.t.Errorf("the sweep is %s with %d links still blocked, want %s", sweep.Status, sweep.StillBlocked, status)
	}
}

func TestAnotherReviewerFinishesAnUndoThatSparedLinks(t *testing.T) {
	for name, setUp := range map[string]func(*testing.T) sweepFixture{"SQLite": onSQLite, "PostgreSQL": onPostgres} {
		t.Run(name, func(t *testing.T) {
			f, ctx := setUp(t), t.Context()
			rita, sam := reviewerNamed("rita"), reviewerNamed("sam")
			f.fill("other", "example.org", 3)
			f.own("rita1", rita)
			f.own("rita2", rita)
			f.own("sam1", sam)
			id := f.start("example.org")
			f.settle()
			must(f.Commands.UndoSweep(ctx, rita, id, "a mistake"))
			if _, err := f.Commands.UndoSweep(ctx, sam, id, "too soon"); !errors.Is(err, domain.ErrNothingToDo) {
				t.Errorf("a second undo during the first gave %v", err)
			}
			f.settle()
			f.expectOnlySweep(domain.SweepPartlyUndone, 2)

			if _, err := f.Commands.UndoSweep(ctx, rita, id, "mine too"); !errors.Is(err, domain.ErrOwnLink) {
				t.Errorf("the owner of the links that are left got %v", err)
			}
			must(f.Commands.Unblock(ctx, sam, commands.Change{Code: "rita1", Reason: "fine"}, domain.BlockChoice{}))
			f.expectOnlySweep(domain.SweepPartlyUndone, 1)

			must(f.Commands.UndoSweep(ctx, sam, id, "the rest"))
			f.settle()
			f.expectOnlySweep(domain.SweepUndone, 0)
			if _, err := f.Commands.UndoSweep(ctx, f.admin, id, "again"); !errors.Is(err, domain.ErrNothingToDo) {
				t.Errorf("a third undo gave %v", err)
			}
		})
	}
}

func TestAWorkerThatPausedDuringOneUndoStartsTheNextFromItsFirstLink(t *testing.T) {
	f, ctx := onSQLite(t), t.Context()
	rita := reviewerNamed("rita")
	f.fill("other", "example.org", linksPerTurn)
	f.own("newest", rita)
	id := f.start("example.org")
	f.settle()
	must(f.Commands.UndoSweep(ctx, rita, id, "a mistake"))
	f.turn()
	other := f
	other.sweepQueue = &sweepQueue{Sweeper: f.Sweeper}
	other.settle()
	f.expectOnlySweep(domain.SweepPartlyUndone, 1)

	must(f.Commands.UndoSweep(ctx, f.admin, id, "the rest"))
	f.settle()
	f.expectOnlySweep(domain.SweepUndone, 0)
}

func TestASweepThatCannotBeCountedStartsOnlyForAnyNumberOfLinks(t *testing.T) {
	f, ctx := onSQLite(t), t.Context()
	f.fill("unseen", "example.org", 3) // The dashboard never gets these.
	target := domain.SweepTarget{Domain: "example.org"}
	_, err := f.Commands.StartSweepUpTo(ctx, f.admin, target, "spam", commands.BlockLink{}, new(1))
	if !errors.Is(err, commands.ErrFinderBehind) {
		t.Errorf("with the dashboard behind, a confirmation gave %v", err)
	}
	must(f.Commands.StartSweepUpTo(ctx, f.admin, target, "spam", commands.BlockLink{}, nil))
}
