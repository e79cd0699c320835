package erasing_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
	"linkledger/internal/jobs/erasing"
	"linkledger/internal/testing/testlog"
	"linkledger/queries"
	"linkledger/wire"
)

func TestAnErasureTakesExactlyWhatItsPreviewShowed(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	preview := func(keepCurrent bool) queries.ErasurePreview {
		return must(f.Queries.PreviewErasure(ctx, f.Admin.Caller, "menu", keepCurrent))
	}
	past, all := preview(true), preview(false)
	if fmt.Sprint(past.Counts) != "map[externalId:1 note:2 statement:1 title:1 url:1]" ||
		past.Contacts != 1 || past.Purges {
		t.Errorf("keeping what is current: %+v", past)
	}
	if fmt.Sprint(all.Counts) != "map[externalId:2 note:2 statement:1 title:2 url:2]" || !all.Purges {
		t.Errorf("keeping nothing: %+v", all)
	}
	_, err := f.erase(commands.EraseLink{Preview: past.ID})
	expectRefusal(t, err, domain.ErrErasureChanged)

	kept := must(f.erase(commands.EraseLink{KeepCurrent: true, Preview: past.ID}))
	f.expectSecrets(0)
	link := must(f.Queries.Link(ctx, f.owner.Caller, "menu"))
	if link.URL != "https://example.org/now" || link.Title != "title now" || link.ExternalID != "ID now" ||
		link.Purged {
		t.Errorf("what is current became %+v", link)
	}
	if again := must(f.erase(commands.EraseLink{KeepCurrent: true})); again.Revision != kept.Revision {
		t.Error("a repeat was recorded")
	}

	all = preview(false)
	later := must(f.Commands.FileReport(ctx, "menu", commands.FileReport{Reason: "filed since the preview"}))
	_, err = f.erase(commands.EraseLink{Preview: all.ID})
	expectRefusal(t, err, domain.ErrErasureChanged)
	if !must(f.erase(commands.EraseLink{Preview: preview(false).ID})).Purged || strings.Contains(f.exported(), `now"`) {
		t.Errorf("something is left: %s", f.exported())
	}
	if report := must(f.Queries.Report(ctx, f.Admin.Caller, later.ID)); !report.IsErased() || report.URL != "" {
		t.Errorf("the report is %+v", report)
	}
}

func TestErasingAReportLeavesItsLinkAndItsDecision(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	_, err := f.Commands.EraseReport(ctx, f.rita.Caller, f.report, "asked for")
	if refusal, _ := errors.AsType[*domain.Refusal](err); refusal == nil || refusal.Kind != domain.Forbidden {
		t.Errorf("a reviewer got %v", err)
	}
	before := must(f.Queries.Link(ctx, f.owner.Caller, "menu")).Revision
	must(f.Commands.EraseReport(ctx, f.Admin.Caller, f.report, "asked for"))
	f.expectSecrets(allSecrets - 2)
	if must(f.Queries.Link(ctx, f.owner.Caller, "menu")).Revision != before {
		t.Error("the link's owner can tell that there was a report")
	}
}

func TestAnOpenAppealStopsAnErasure(t *testing.T) {
	f := newFixture(t)
	must(f.Commands.Block(t.Context(), f.rita.Caller, menu, commands.BlockLink{}))
	must(f.Commands.FileAppeal(t.Context(), f.owner.Caller, "menu", "", "it is harmless"))
	_, err := f.erase(commands.EraseLink{})
	expectRefusal(t, err, domain.ErrAppealOpen)
}

func TestAWorkerFinishesAnErasureWhoseProcessDiedAndLeavesWhatCameLater(t *testing.T) {
	f := newFixture(t)
	died := errors.New("the process died")
	f.store.before["ValuesErased"] = func() error { return died }
	if _, err := f.erase(commands.EraseLink{KeepCurrent: true}); !errors.Is(err, died) {
		t.Fatal(err)
	}
	must(f.Commands.FileReport(t.Context(), "menu", commands.FileReport{Reason: "secret, and later"}))
	must(0, f.holdLink())
	marks := erasing.Marks{Log: f.Log, Side: f.Side, Epoch: "epoch"}
	if steps, _, err := marks.Waiting(t.Context()); len(steps) == 0 {
		t.Errorf("nothing is said to be waiting: %v", err)
	}

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { marks.Run(ctx, slog.New(slog.DiscardHandler), erasing.Finish(f.Commands)) })
	testlog.Eventually(t, "the erasure is finished", func() bool {
		steps, _, err := marks.Waiting(ctx)
		return err == nil && len(steps) == 0
	})
	f.expectSecrets(1)
}

func TestAnErasureThatWasOnlyBegunErasesNothing(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	f.store.before["LinkErased"] = func() error { return context.Canceled }
	if _, err := f.erase(commands.EraseLink{}); err == nil {
		t.Fatal("it was appended")
	}
	begun, _, err := eventstore.LoadLast[domain.ErasureBegun](ctx, f.Log, eventstore.ErasureStream)
	if err != nil || must(f.Commands.FinishErasure(ctx, begun, false)) ||
		!must(f.Commands.FinishErasure(ctx, begun, true)) {
		t.Errorf("it must be waited for until it is overdue, and no longer: %v", err)
	}
	f.expectSecrets(allSecrets)
}

func TestAnotherProcessForgetsTheErasedPastOfALongStream(t *testing.T) {
	log, ctx := testlog.New(t), t.Context()
	log.Write("menu", testlog.Created("menu"))
	for range 100 {
		log.Write("menu", domain.LinkDisabled{})
	}
	masked, snapshots := erasure.Mask(log.Store), eventstore.NewSnapshots()
	masked.KeepOutOf(snapshots)
	other := eventstore.WithSnapshots(masked, snapshots)
	pastURL := func() domain.Destination {
		return must(eventstore.LoadThrough[domain.Link](ctx, other, "link-menu", 98)).URL
	}
	if pastURL() == "" {
		t.Fatal("there is nothing to forget")
	}
	listed := []domain.ErasedValue{{Stream: "link-menu", Name: "url"}}
	log.WriteStream(eventstore.ErasureStream, domain.ValuesErased{Code: "menu", Values: listed})
	testlog.Eventually(t, "it is forgotten", func() bool { return pastURL() == "" })
}

// failingReports finds reports until it is told to fail.
type failingReports struct {
	erasure.Reports
	err error
}

func (r *failingReports) AllReportsOn(ctx context.Context, code domain.Code) ([]domain.ReportID, error) {
	ids, err := r.Reports.AllReportsOn(ctx, code)
	return ids, errors.Join(err, r.err)
}

func TestALinksOwnValuesGoEvenIfItsReportsCannotBeFound(t *testing.T) {
	var reports failingReports
	f := newFixture(t, func(config *commands.Config) {
		reports.Reports = config.AllReports
		config.AllReports = &reports
	})
	f.store.before["LinkErased"] = func() error {
		reports.err = errors.New("the dashboard has stalled")
		_, err := f.Commands.FileReport(t.Context(), "menu", commands.FileReport{Reason: "one that the plan lacks"})
		return err
	}
	if _, err := f.erase(commands.EraseLink{}); err == nil {
		t.Error("it claimed to have finished")
	}
	f.expectSecrets(3) // The statement, the contact, and the report's copy of the note.
	reports.err = nil
	must(f.erase(commands.EraseLink{}))
	f.expectSecrets(0)
}

func TestAReportSaysThatADestinationWhichItWasAboutIsErased(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	setFallback := func(url string) {
		changes := wire.LinkChanges{FallbackURL: wire.Optional[string]{Given: true, Value: url}}
		must(f.Commands.Edit(ctx, f.owner.Caller, menu, changes))
	}
	setFallback("https://example.org/cloaked")
	cloaked := must(f.Commands.FileReport(ctx, "menu", commands.FileReport{Reason: "it cloaks"}))
	setFallback("")
	plain := must(f.Commands.FileReport(ctx, "menu", commands.FileReport{Reason: "it is dull"}))
	must(f.erase(commands.EraseLink{KeepCurrent: true}))
	for id, want := range map[domain.ReportID]bool{cloaked.ID: true, plain.ID: false} {
		report := must(f.Queries.Report(ctx, f.rita.Caller, id))
		if report.LeadsErased != want || len(report.Leads) != 1 {
			t.Errorf("want erased %t: %+v", want, report)
		}
	}
}
