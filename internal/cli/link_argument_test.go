package cli_test

import (
	"net/http"
	"slices"
	"testing"

	"linkledger/internal/testing/core"
)

func TestEveryCommandTakesOurShortURLAndRefusesAnotherSites(t *testing.T) {
	t.Parallel()
	const (
		ourSale   = core.BaseURL + "/go/sale"
		theirSale = "https://other.example/go/sale"
		notOurs   = "is not at short.example/go."
	)
	s := newServer(t, "/go")
	s.admin.run("shorten", lunch, "--alias=sale")
	// Each command takes the link last.
	for _, command := range [][]string{
		{"links", "show"},
		{"links", "edit", "--url=" + dinner},
		{"links", "disable"},
		{"links", "enable"},
		{"links", "delete"},
		{"links", "restore"},
		{"reports", "file", "--reason=spam"},
		{"links", "block", "--reason=spam"},
		{"appeals", "file", "--statement=no"},
		{"links", "unblock", "--reason=no spam"},
		{"history"},
		{"history", "--at=2999-01-01T00:00:00Z"},
		{"stats"},
		{"audit", "evidence"},
		{"audit", "events", "--link"},
		{"links", "purge", "--yes"},
	} {
		before := s.admin.run("history", "sale")
		for _, theirs := range []string{theirSale, core.BaseURL + "/sale"} {
			refused := s.admin.try(slices.Concat(command, []string{theirs})...)
			contains(t, refused.log, notOurs)
			if refused.status != 1 || s.admin.run("history", "sale") != before {
				t.Fatalf("%v took %s for ours: %+v", command, theirs, refused)
			}
		}
		s.admin.run(slices.Concat(command, []string{ourSale + "?utm_source=a/b"})...)
	}
	s.expectVisit("/go/sale", http.StatusGone, "")
}
