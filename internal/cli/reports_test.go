package cli_test

import (
	"testing"

	"linkledger/internal/testing/core"
)

func TestReportsAreDecidedByTheirLinkAndOnlyOnTheDestinationThatWasSeen(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	const changed = "https://example.org/changed"
	admin.run("shorten", lunch, "--alias=cafe")
	for range 3 {
		admin.run("reports", "file", "cafe", "--reason=spam")
	}
	admin.run("links", "edit", "cafe", "--url="+changed)
	contains(t, admin.run("reports"), "reported as "+lunch, "at revision 1 it is "+changed)

	refused := admin.try("reports", "dismiss", "cafe")
	if refused.status != 1 {
		t.Errorf("dismissing ended with status %d", refused.status)
	}
	contains(t, refused.log, lunch, changed, "--revision")
	decided := admin.try("reports", "block", core.BaseURL+"/cafe",
		"--reason=Spam", "--note=Seen before", "--revision=1")
	contains(t, decided.log, "3 decided, 0 still open")
	contains(t, admin.run("reports", "--link=cafe", "--status=blocked"), "by admin", "Seen before", lunch)
	contains(t, admin.try("reports", "block", "cafe", "--reason=Spam").log, "no report on cafe is open")
	contains(t, admin.try("reports", "dismiss", "abc123").log, "no such report or link")
}
