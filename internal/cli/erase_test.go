package cli_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

func TestHoldsArePlacedListedAndReleased(t *testing.T) {
	t.Parallel()
	s := newServer(t, "")
	admin := s.admin
	shop := admin.withKey(string(s.NewAccount("Shop", domain.RoleOwner).APIKey))
	rita := admin.withKey(string(s.NewAccount("Rita", domain.RoleReviewer).APIKey))
	shop.run("shorten", lunch, "--alias=menu")
	for group, name := range map[string]string{"links": "menu", "accounts": "Shop"} {
		contains(t, rita.run(group, "hold", name, "--reason=A court\norder"), "On hold")
		admin.run(group, "hold", name, "--reason=Another matter")
		contains(t, rita.run("holds"), name, "Rita (", "A court order", "Another matter")
		contains(t, shop.try("links", "purge", "menu", "--yes").log, "on hold")
		contains(t, admin.try("links", "erase", "menu").log, "on hold")

		contains(t, admin.try(group, "release", name, "--reason=Over").log, "--placed-by")
		contains(t, admin.try(group, "release", name, "--reason=Over", "--placed-by=me").log, "still on hold")
		lacks(t, rita.run("holds"), "Another matter")
		lacks(t, admin.run(group, "release", name, "--reason=Over", "--placed-by=Rita"), "On hold")
	}
	contains(t, rita.try("holds", "list").log, "No holds found")
}

func TestAnErasureShowsWhatGoesAndWaitsForYes(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	created := decode[wire.Link](t, admin.run("shorten", lunch, "--alias=menu", "--json"))
	admin.run("reports", "file", "menu", "--reason=Two\nlines", "--contact=me")
	admin.run("links", "edit", "menu", "--url="+dinner)
	erase := func(flags ...string) outcome {
		return admin.try(append([]string{"links", "erase", "menu"}, flags...)...)
	}

	asked := erase("--keep-current", "--reason=Asked for")
	contains(t, asked.out, "stay as it is", lunch, "Two lines", "contacts that will go too: 1", "What will remain")
	lacks(t, asked.out, dinner)
	shown := regexp.MustCompile(`--yes --preview (\w+)`).FindStringSubmatch(asked.log)
	if asked.status != 1 || shown == nil {
		t.Fatalf("without --yes: %+v", asked)
	}
	dryRun := erase("--dry-run", "--json")
	if preview := decode[wire.ErasurePreview](t, dryRun.out); dryRun.status != 0 || !preview.Purges {
		t.Errorf("a dry run: %+v", dryRun)
	}
	contains(t, erase("--yes").log, "needs --reason")
	contains(t, erase("--yes", "--reason=Asked for", "--preview="+shown[1]).log, "has changed since the preview")
	contains(t, admin.run("history", "menu"), lunch)

	done := erase("--keep-current", "--yes", "--reason=Asked for", "--preview="+shown[1])
	contains(t, done.out, lunch, "What will remain", "Last erasure", dinner)
	contains(t, admin.run("reports"), "reported as (erased)")
	at := "--at=" + created.CreatedAt.Format(time.RFC3339Nano)
	evidence := filepath.Join(t.TempDir(), "evidence.json")
	if err := os.WriteFile(evidence, []byte(admin.run("audit", "evidence", "menu")), 0o600); err != nil {
		t.Fatal(err)
	}
	key := "--public-key=" + strings.TrimSpace(admin.run("audit", "key"))
	for _, past := range []string{
		admin.run("history", "menu", at),
		user{t: t}.run("audit", "verify", "--evidence="+evidence, key, at),
	} {
		contains(t, past, "302 Found, to (erased)")
		lacks(t, past, "withheld")
	}

	whole := erase("--yes", "--reason=Asked for", "--json")
	contains(t, whole.log, "will be purged", dinner)
	if !decode[wire.Link](t, whole.out).Erased {
		t.Errorf("with --json: %+v", whole)
	}
	for _, command := range []string{"links show menu", "links", "history menu"} {
		text := admin.run(strings.Fields(command)...)
		contains(t, text, "(erased)")
		lacks(t, text, dinner)
		lacks(t, text, "(purged)")
	}
}

func TestErasingAReportWaitsForYes(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	admin.run("shorten", lunch, "--alias=menu")
	id := strings.TrimSpace(admin.run("reports", "file", "menu", "--reason=My own words"))
	asked := admin.try("reports", "erase", id, "--reason=Asked for")
	contains(t, asked.out, "My own words", "What will remain")
	contains(t, asked.log, "add --yes to go ahead")
	contains(t, admin.run("reports"), "My own words")
	admin.run("reports", "erase", id, "--reason=Asked for", "--yes")
	listed := admin.run("reports")
	contains(t, listed, id, "(erased)")
	lacks(t, listed, "My own words")
}
