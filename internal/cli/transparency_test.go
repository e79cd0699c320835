package cli_test

import (
	"strings"
	"testing"
)

func TestTransparencyIsPrintedAsATableOrAsCSV(t *testing.T) {
	t.Parallel()
	admin := newServer(t, "").admin
	admin.run("shorten", lunch, "--alias=menu")
	admin.run("links", "block", "menu", "--reason=Spam")
	table := strings.Join(strings.Fields(admin.run("transparency")), " ")
	contains(t, table, "From the start", "blocks.bySource.reviewer 1", "appeals.medianSecondsToDecision -")
	contains(t, admin.run("transparency", "--csv", "--to=2020-12-31"), "\n,2021-01-01T00:00:00Z,blocks.total,0\n")
	contains(t, admin.try("transparency", "--csv", "--json").log, "not both")
}
