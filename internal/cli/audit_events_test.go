package cli_test

import (
	"strings"
	"testing"

	"linkledger/domain"
	"linkledger/eventstore"
)

func TestAuditEventsSaysWhatEachEventWas(t *testing.T) {
	s := newServer(t, "")
	owner := s.NewAccount("Olive", domain.RoleOwner)
	s.admin.run("shorten", lunch, "--alias", "menu")
	s.admin.run("accounts", "suspend", string(owner.Account), "--reason", "Spam")
	s.Log.WriteStream(eventstore.ReportStream("1"),
		domain.ReportFiled{ReportID: "1", Code: "menu", Statement: "It steals passwords"},
		domain.ReportDecided{Code: "menu", Outcome: domain.ReportBlocked},
		domain.ReportContactErased{},
	)
	s.CatchUp()

	byLink := s.admin.run("audit", "events", "--link", "menu")
	contains(t, byLink,
		"Report filed: statement It steals passwords", "Report decided: outcome blocked", "contact erased")
	if strings.Contains(byLink, "appeal") {
		t.Errorf("a report is called an appeal:\n%s", byLink)
	}
	contains(t, s.admin.run("audit", "events", "--account", "Olive"), "Account opened: name Olive", "Account suspended")
	contains(t, s.admin.try("audit", "events", "--actor", "Oliver").log, "present name of any account")
	contains(t, s.admin.try("audit", "events", "--actor", "Olive").log, "No matching events")
}
