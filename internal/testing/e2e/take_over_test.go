package e2e

import (
	"maps"
	"net/http"
	"path/filepath"
	"testing"

	"linkledger/eventstore"
	"linkledger/eventstore/sqlite"
	"linkledger/internal/testing/services"
)

func TestADrillLeavesProductionsFolderAndClickStreamAlone(t *testing.T) {
	t.Parallel()
	stream := "--click-stream=" + services.StartRedis(t).URL
	production := newDeployment(t, []string{
		"LINKLEDGER_EVENT_STORE=" + postgresStore(t).url, "LINKLEDGER_POSTGRES=" + services.Postgres(t),
	})
	production.serve(stream).stop()
	file := filepath.Join(production.dir, "backup")
	production.run("backup", file)
	before := digestsOf(t, production.dataDir())

	for store, flag := range map[string]string{
		"the data folder":  "--data-dir=" + production.dataDir(),
		"the click stream": stream,
	} {
		contains(t, newMachine(t).try("restore", file, flag).log, store, "is in use", "nothing was changed")
	}
	if !maps.Equal(before, digestsOf(t, production.dataDir())) {
		t.Error("the refused restore changed the folder")
	}
	if got := get(t, production.serve(stream).url+"/readyz"); got.StatusCode != http.StatusOK {
		t.Errorf("production answers %d after the drills", got.StatusCode)
	}
}

func TestARestoreResumesOverTheStoresThatItHasLabelled(t *testing.T) {
	t.Parallel()
	source := embedded(t)
	file := filepath.Join(source.dir, "backup")
	source.admin.create(object{"url": lunch, "alias": "menu"})
	source.run("backup", file)

	d := newDeployment(t, nil)
	restored := decode[struct{ SHA256 eventstore.BackupDigest }](t, d.run("restore", file, "--json"))
	// This is how a restore is left if it is killed just before its last step.
	log, err := sqlite.Open(t.Context(), filepath.Join(d.dataDir(), "events.db"))
	noError(t, err)
	noError(t, log.MarkRestore(t.Context(), restored.SHA256))
	noError(t, log.Close())

	d.run("restore", file)
	d.startAPI()
	d.visit("/menu", http.StatusFound, lunch)
}
