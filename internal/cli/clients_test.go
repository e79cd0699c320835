package cli_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/wire"
)

func TestExternalIDsBulkEditsTagsAndChanges(t *testing.T) {
	t.Parallel()
	u := newServer(t, "").admin
	u.run("shorten", lunch, "--alias=one", "--external-id=order-1")
	two := strings.TrimSpace(u.run("shorten", dinner, "--alias=two"))
	contains(t, u.run("links", "edit", "two", "--external-id=order-2"), "External ID  order-2")
	found := u.run("links", "--external-id=order-1", "--sort=clicks")
	contains(t, found, "/one")
	lacks(t, found, "/two")
	now := decode[wire.Changes](t, u.run("changes", "--after=now", "--json")).Cursor

	got := u.try("links", "bulk-edit", "one", two, "none", "--add-tag=food", "--disable")
	if got.status != 1 || strings.Count(got.out, "disabled") != 2 {
		t.Errorf("a bulk edit with one missing link: %+v", got)
	}
	contains(t, got.log, "Not changed: none, since there is no such link", "1 of 3")
	contains(t, u.run("tags"), "food  2")

	changes := u.try("changes", "--after="+now)
	contains(t, changes.out, "LinkDescribed", "LinkDisabled")
	lacks(t, changes.out, "LinkCreated")
	contains(t, changes.log, "pass --after ")
}

func TestABulkEditDoesNotClaimThatAnOutageChangedNothing(t *testing.T) {
	t.Parallel()
	failing := stub(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"results": [{"status": 503, "problem": {"detail": "the log gave no answer"}}]}`)
	})
	got := failing.try("links", "bulk-edit", "one", "--disable")
	contains(t, got.log, "Perhaps not changed: one, since the log gave no answer")
}

func TestAQRCodeIsWrittenWholeOrNotAtAll(t *testing.T) {
	t.Parallel()
	u := newServer(t, "").admin
	u.run("shorten", lunch, "--alias=menu")
	contains(t, u.run("links", "qr", "menu", "--format=svg", "--size=100"), `width="100"`)
	path := filepath.Join(t.TempDir(), "menu.png")
	u.run("links", "qr", "menu", "--output", path)
	if got := u.try("links", "qr", "none", "--output", path); got.status != 1 {
		t.Errorf("a missing link: %+v", got)
	}
	saved := string(must(os.ReadFile(path)))
	if !strings.HasPrefix(saved, "\x89PNG") || saved != u.run("links", "qr", "menu") {
		t.Errorf("the file begins %.8q, or differs from standard output", saved)
	}
}
