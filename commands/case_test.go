package commands

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

var (
	ana = domain.Caller{Account: "ana", Roles: []domain.Role{domain.RoleReviewer}}
	ben = domain.Caller{Account: "ben", Roles: []domain.Role{domain.RoleReviewer}}

	listed = domain.Finding{Evidence: "rule:1", Reason: "listed", Source: domain.SourceRule, Blocks: true}
)

// A desk is one link, menu, with its reports.
type desk struct {
	t   *testing.T
	log testlog.Log
	*Service
	reports []domain.ReportID
}

func newDesk(t *testing.T, reports int) *desk {
	d := &desk{t: t, log: testlog.New(t)}
	created := testlog.Created("menu")
	created.Owner = owner.Account.Owner()
	d.log.Write("menu", created)
	d.Service = newService(t, d.log)
	for range reports {
		d.report()
	}
	return d
}

func (d *desk) report() {
	d.reports = append(d.reports, must(d.FileReport(d.t.Context(), "menu", FileReport{Reason: "phishing"})).ID)
}

// flagAndAppeal has a rule block the link, and its owner appeal.
func (d *desk) flagAndAppeal() {
	if err := d.Flag(d.t.Context(), "menu", d.link().URL, listed); err != nil {
		d.t.Fatal(err)
	}
	d.reports = append(d.reports, listed.Report("menu").ReportID)
	must(d.FileAppeal(d.t.Context(), owner, "menu", "", "it is my shop"))
}

func (d *desk) link() domain.Link { return must(eventstore.LoadLink(d.t.Context(), d.log, "menu")) }

func (d *desk) expect(blocks int, statuses ...domain.ReportStatus) {
	d.t.Helper()
	var got []domain.ReportStatus
	for _, id := range d.reports {
		got = append(got, must(d.loadReport(d.t.Context(), id)).Status)
	}
	if !slices.Equal(slices.Compact(got), statuses) || len(d.link().Blocks) != blocks {
		d.t.Errorf("the reports are %v, with %d blocks; want %v, with %d", got, len(d.link().Blocks), statuses, blocks)
	}
}

// runWorker does for each event what a worker does.
func (d *desk) runWorker() {
	for _, record := range d.log.All(eventstore.Position{}) {
		event := must(eventstore.Decode(record))
		var err error
		if decided, isCase := event.Body.(domain.CaseDecided); isCase {
			err = d.FinishDecision(d.t.Context(), decided, event.Envelope)
		} else if code, isLink := record.Stream.Link(); isLink {
			err = d.CloseReports(d.t.Context(), code, event)
		} else if id, isReport := record.Stream.Report(); isReport && record.Revision > 0 {
			err = d.FinishReport(d.t.Context(), id, event.Envelope)
		}
		if err != nil {
			d.t.Fatal(err)
		}
	}
}

// crashingAfter gives another instance, which makes that many appends and then no more.
func (d *desk) crashingAfter(appends int32) *Service {
	var made atomic.Int32
	return newService(d.t, faultyStore{d.log, func(_ eventstore.Stream, write func() error) error {
		if made.Add(1) > appends {
			return errors.New("crash")
		}
		return write()
	}})
}

func all(outcome string) DecideReport {
	return DecideReport{Outcome: outcome, Reason: "why", All: true}
}

func TestADecisionEndsWholeWhereverItsCommandCrashes(t *testing.T) {
	for appends := int32(1); appends <= 5; appends++ {
		d := newDesk(t, 3)
		_, _ = d.crashingAfter(appends).DecideReport(t.Context(), ana, d.reports[0], all("blocked"))
		d.runWorker()
		d.runWorker()
		d.expect(1, domain.ReportBlocked)
		must(d.Unblock(t.Context(), ben, Change{Code: "menu", Reason: "a mistake"}, domain.BlockChoice{}))
		d.runWorker()
		d.expect(0, domain.ReportBlocked)

		d = newDesk(t, 3)
		_, _ = d.crashingAfter(appends).Block(t.Context(), ana, Change{Code: "menu", Reason: "why"}, BlockLink{})
		d.report()
		d.runWorker()
		d.expect(1, domain.ReportBlocked, domain.ReportOpen)

		d = newDesk(t, 0)
		d.flagAndAppeal()
		_, _ = d.crashingAfter(appends).DecideAppeal(t.Context(), ana, "menu.1", wire.DecideAppeal{Outcome: "upheld"})
		d.runWorker()
		d.expect(0, domain.ReportDismissed)
		if status := d.link().Appeals[0].Status; status != domain.AppealUpheld {
			t.Errorf("after %d appends the appeal is %s", appends, status)
		}
	}
}

func TestTheNextReviewerFinishesACrashedDecisionAndCannotUndoIt(t *testing.T) {
	d := newDesk(t, 3)
	_, _ = d.crashingAfter(1).DecideReport(t.Context(), ana, d.reports[0], all("blocked"))
	_, err := d.DecideReport(t.Context(), ben, d.reports[2], all("dismissed"))
	if !errors.Is(err, domain.ErrReportEnded) {
		t.Errorf("the second decision gave %v", err)
	}
	d.expect(1, domain.ReportBlocked)
}

func TestADecisionInFormatVersion1ThatWasCutShortIsFinished(t *testing.T) {
	d := newDesk(t, 1)
	d.log.WriteStream(eventstore.ReportStream(d.reports[0]),
		domain.ReportDecided{Code: "menu", Outcome: domain.ReportBlocked, BlockID: "b", Reason: "why"})
	d.runWorker()
	d.expect(1, domain.ReportBlocked)
}

func TestKeepingABlockOnAppealAndDismissingItsFindingNeverBothSucceed(t *testing.T) {
	for range 25 {
		d := newDesk(t, 0)
		d.flagAndAppeal()
		elsewhere := newService(t, d.log)
		var kept, dismissed error
		var both sync.WaitGroup
		both.Go(func() {
			_, kept = d.DecideAppeal(t.Context(), ana, "menu.1", wire.DecideAppeal{Outcome: "rejected", Reason: "no"})
		})
		both.Go(func() { _, dismissed = elsewhere.DecideReport(t.Context(), ben, d.reports[0], all("dismissed")) })
		both.Wait()
		switch {
		case kept == nil && errors.Is(dismissed, domain.ErrReportEnded):
			d.expect(1, domain.ReportBlocked)
		case dismissed == nil && errors.Is(kept, domain.ErrAppealEnded):
			d.expect(0, domain.ReportDismissed)
		default:
			t.Fatalf("keeping gave %v, and dismissing %v", kept, dismissed)
		}
	}
}

func TestAFindingLeftOpenBesideARejectedAppealCannotLiftItsBlock(t *testing.T) {
	d := newDesk(t, 0)
	d.flagAndAppeal()
	d.log.Write("menu", domain.AppealDecided{AppealID: "menu.1", Outcome: domain.AppealRejected, Reason: "no"})
	_, err := d.DecideReport(t.Context(), ben, d.reports[0], all("dismissed"))
	if !errors.Is(err, domain.ErrKeptOnAppeal) {
		t.Errorf("dismissing gave %v", err)
	}
	must(d.Unblock(t.Context(), ben, Change{Code: "menu", Reason: "on reflection"}, domain.BlockChoice{}))
	d.runWorker()
	d.expect(0, domain.ReportDismissed)
}

func TestADecisionCoversOnlyTheReportsThatWereShown(t *testing.T) {
	d := newDesk(t, 4)
	shown := all("blocked")
	shown.Through, shown.Shown = d.reports[2], 3
	decision := must(d.DecideReport(t.Context(), ana, d.reports[0], shown))
	if decision.Decided != 3 || *decision.StillOpen != 1 {
		t.Errorf("the decision was %+v", decision)
	}
	d.expect(1, domain.ReportBlocked, domain.ReportOpen)
	must(d.DecideReport(t.Context(), ben, d.reports[3], all("blocked")))
	d.expect(1, domain.ReportBlocked)

	d = newDesk(t, 3)
	must(d.DecideReport(t.Context(), ben, d.reports[1], DecideReport{Outcome: "dismissed"}))
	shown.Through = d.reports[2]
	if _, err := d.DecideReport(t.Context(), ana, d.reports[0], shown); !errors.Is(err, domain.ErrCaseChanged) {
		t.Errorf("deciding on three reports, of which one had ended, gave %v", err)
	}
}

func TestAReviewerWhoBlocksTheirOwnLinkDoesNotCloseItsReports(t *testing.T) {
	d := newDesk(t, 2)
	insider := domain.Caller{Account: owner.Account, Roles: []domain.Role{domain.RoleOwner, domain.RoleReviewer}}
	must(d.Block(t.Context(), insider, Change{Code: "menu", Reason: "why"}, BlockLink{}))
	d.runWorker()
	d.expect(1, domain.ReportOpen)
}

func TestReportsThatABlockHasAnsweredCannotBeDismissedBeforeTheyAreClosed(t *testing.T) {
	d := newDesk(t, 2)
	must(d.crashingAfter(1).Block(t.Context(), ana, Change{Code: "menu", Reason: "why"}, BlockLink{}))
	_, err := d.DecideReport(t.Context(), ben, d.reports[0], all("dismissed"))
	if !errors.Is(err, domain.ErrReportEnded) {
		t.Errorf("dismissing gave %v", err)
	}
	d.expect(1, domain.ReportBlocked)
}

func TestDismissingAllLiftsNoBlockMadeAfterTheRevisionSeen(t *testing.T) {
	d := newDesk(t, 1)
	d.flagAndAppeal()
	dismissal := all("dismissed")
	dismissal.Revision = new(domain.Revision(0))
	if _, err := d.DecideReport(t.Context(), ben, d.reports[0], dismissal); !errors.Is(err, domain.ErrBlockUnseen) {
		t.Errorf("dismissing gave %v", err)
	}
	dismissal.Revision = new(d.link().Revision)
	must(d.DecideReport(t.Context(), ben, d.reports[0], dismissal))
	d.expect(0, domain.ReportDismissed)
}

func TestAFinderThatIsFarBehindIsNotTakenToSayThatNoReportIsOpen(t *testing.T) {
	d := newDesk(t, 0)
	d.log.WriteEdits("busy", recentForReports)
	d.report()
	d.report()
	if _, err := d.Purge(t.Context(), owner, Change{Code: "menu"}); !errors.Is(err, ErrFinderBehind) {
		t.Errorf("purging gave %v", err)
	}
	if decision := must(d.DecideReport(t.Context(), ana, d.reports[0], all("blocked"))); decision.StillOpen != nil {
		t.Errorf("the decision counted %d as still open", *decision.StillOpen)
	}
	d.expect(1, domain.ReportBlocked, domain.ReportOpen)
}

type finderDown struct{ noReportsSeen }

func (finderDown) OpenReportsOn(context.Context, domain.Code, int) ([]domain.ReportID, eventstore.Position, error) {
	return nil, eventstore.Position{}, errors.New("the dashboard is down")
}

func TestACaseIsBlockedButNotDismissedWhileTheDashboardIsDown(t *testing.T) {
	d := newDesk(t, 2)
	blind := newService(t, d.log, func(config *Config) { config.Reports = finderDown{} })
	if _, err := blind.DecideReport(t.Context(), ana, d.reports[0], all("dismissed")); err == nil {
		t.Error("some of the reports were dismissed")
	}
	block := all("blocked")
	block.Through, block.Shown = d.reports[1], 2
	must(blind.DecideReport(t.Context(), ana, d.reports[0], block))
	d.expect(1, domain.ReportBlocked, domain.ReportOpen)
}
