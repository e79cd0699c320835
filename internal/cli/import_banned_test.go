package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"linkledger/domain"
)

func TestAnOwnersExportAndAKuttFileKeepTheirBannedLinksClosed(t *testing.T) {
	t.Parallel()
	old := newServer(t, "")
	before := old.admin.withKey(string(old.NewAccount("Shop", domain.RoleOwner).APIKey))
	before.run("shorten", lunch, "--alias=menu")
	old.admin.run("links", "block", "menu", "--reason=A court order", "--ground=law")

	for _, content := range []string{
		before.run("export"),
		`{"data": [{"address": "menu", "target": "` + lunch + `", "banned": true}]}`,
	} {
		path := filepath.Join(t.TempDir(), "links")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		s := newServer(t, "")
		owner := s.admin.withKey(string(s.NewAccount("Shop", domain.RoleOwner).APIKey))
		const told = "switched off here, since only a reviewer can import blocks: 1."
		contains(t, owner.run("import", path, "--dry-run"), told)
		contains(t, owner.run("import", path), "1 created", told)
		contains(t, owner.run("import", path, "--verify"), "1 verified")
		s.expectVisit("/menu", http.StatusGone, "")
	}
}
