package commands

import (
	"errors"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func TestADecisionWhoseCommandCrashedIsFinishedOnceAndNotAfterAnUnblock(t *testing.T) {
	log, crash := testlog.New(t), errors.New("crash")
	log.Write("menu", testlog.Created("menu"))
	reviewer, worker := domain.Caller{Account: "desk", Roles: []domain.Role{domain.RoleReviewer}}, newService(t, log)
	report := must(worker.FileReport(t.Context(), "menu", FileReport{Reason: "phishing"}))
	victim := newService(t, faultyStore{log, func(stream eventstore.Stream, write func() error) error {
		if _, isLink := stream.Link(); isLink {
			return crash
		}
		return write()
	}})
	decision := DecideReport{Outcome: "blocked", Reason: "phishing"}
	_, err := victim.DecideReport(t.Context(), reviewer, report.ID, nil, decision)
	if !errors.Is(err, crash) {
		t.Fatalf("the decision gave %v", err)
	}
	decided := must(eventstore.Decode(must(log.ReadStream(t.Context(), eventstore.ReportStream(report.ID)))[1]))
	finish := func() {
		err := worker.FinishReport(t.Context(), report.ID, decided.Envelope)
		if err != nil || count(log, "LinkBlocked") != 1 {
			t.Errorf("%d blocks, %v", count(log, "LinkBlocked"), err)
		}
	}
	finish()
	finish()
	must(worker.Unblock(t.Context(), reviewer, Change{Code: "menu", Reason: "a mistake"}, domain.BlockChoice{}))
	finish()
}
