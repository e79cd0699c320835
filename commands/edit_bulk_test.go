package commands

import (
	"testing"

	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

func TestABulkEditIsLimitedUnlessItOnlySwitchesOff(t *testing.T) {
	ctx, log := t.Context(), testlog.New(t)
	s := limitedService(t, log, 10, 1)
	log.Write("menu", testlog.Created("menu"))
	must(retitle(ctx, s, "menu", "One"))

	edit := wire.EditLinks{Codes: []string{"menu"}, AddTags: []string{"old"}, Disabled: new(true)}
	wantLimit(t, must(s.EditMany(ctx, owner, edit))[0].Err, "link-changes")
	edit.AddTags = nil
	if got := must(s.EditMany(ctx, owner, edit))[0]; got.Err != nil || !got.Link.Disabled {
		t.Errorf("switching off gave %+v", got)
	}
}
