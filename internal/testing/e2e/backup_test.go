package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// backUpWhileCreating gives the codes that were issued meanwhile, and one from after the backup.
func backUpWhileCreating(d *deployment, owner client, file string) (codes []string) {
	d.t.Helper()
	var creating sync.WaitGroup
	done := make(chan struct{})
	creating.Go(func() {
		for range 500 {
			select {
			case <-done:
				return
			default:
				codes = append(codes, owner.create(object{"url": lunch}).Code)
			}
		}
	})
	result := d.try("backup", file)
	close(done)
	creating.Wait()
	contains(d.t, result.out+result.log, "Writing", "Save separately: the signing key")
	return append(codes, owner.create(object{"url": lunch}).Code)
}

func TestABackupNeverGoesWithoutTheSideTable(t *testing.T) {
	t.Parallel()
	dataDir := t.TempDir()
	d := embedded(t, "LINKLEDGER_DATA_DIR="+dataDir)
	d.api.stop()
	// This is the folder of a server with --postgres, to a backup that is not given that flag.
	if err := os.Remove(filepath.Join(dataDir, "side.db")); err != nil {
		t.Fatal(err)
	}
	got := d.try("backup", "backup.gz")
	if got.status != 1 {
		t.Errorf("backup exited with %d", got.status)
	}
	contains(t, got.log, "found no side table")
}

func TestABackupMovesEverythingThroughEveryStore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	file := filepath.Join(dir, "backup")
	save := func(d *deployment, what string) string {
		path := filepath.Join(dir, what)
		if err := os.WriteFile(path, []byte(d.run("audit", what, "--server", d.api.url)), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	d, endpoint := embedded(t), newReceiver(t)
	shop := d.account("Shop", "owner")
	shop.create(object{"url": lunch, "alias": "menu"})
	d.admin.expect(http.StatusCreated, "POST /webhooks", object{"url": endpoint.URL, "topics": []string{"report"}})
	client{d: d}.make("/reports", object{"link": "menu", "reason": "spam", "contact": "tipster@example.net"})
	d.api.click(http.MethodGet, "/menu")
	shop.awaitStats("/links/menu/stats", 1, 0)
	testlog.Eventually(t, "the webhook has passed the whole log", func() bool {
		return len(endpoint.await(t, "report.filed")) == 2 &&
			strings.Contains(d.admin.call("GET /webhooks", nil).text, `"behind":0`)
	})
	history, key, checkpoint := shop.call("GET /links/menu/history", nil).text, save(d, "key"), save(d, "checkpoint")

	issued := map[string]bool{}
	for stop, env := range [][]string{
		{"LINKLEDGER_EVENT_STORE=" + postgresStore(t).url, "LINKLEDGER_POSTGRES=" + services.Postgres(t)},
		{"LINKLEDGER_EVENT_STORE=" + adapterStore(t).url},
		nil,
	} {
		for _, code := range backUpWhileCreating(d, shop, file) {
			if issued[code] {
				t.Errorf("%s was issued twice", code)
			}
			issued[code] = true
		}
		d.api.stop()
		contains(t, d.try("restore", file).log, "holds other data")

		d = newDeployment(t, env)
		contains(t, d.try("restore", file).log, "Restoring", "Warning:", "aliases")
		d.startAPI()
		d.admin.expect(http.StatusOK, "POST /webhooks/resume", nil)
		shop.d = d
		if got := shop.call("GET /links/menu/history", nil).text; got != history {
			t.Errorf("the history is %s, want %s", got, history)
		}
		shop.awaitStats("/links/menu/stats", stop+1, 0)
		if status := d.api.click(http.MethodGet, "/menu"); status != http.StatusFound {
			t.Errorf("the link answers %d", status)
		}
		shop.awaitStats("/links/menu/stats", stop+2, 0)
		contains(t, d.admin.current("/reports").text, "tipster@example.net")
		d.run("audit", "verify", "--public-key", key, "--log", save(d, "export"), "--checkpoint", checkpoint)
		testlog.Eventually(t, "the webhook has passed the whole log", func() bool {
			return strings.Contains(d.admin.call("GET /webhooks", nil).text, `"behind":0`)
		})
		if deliveries := endpoint.await(t, "report.filed"); len(deliveries) != 2 {
			t.Errorf("after one failure and one delivery, there are %d requests", len(deliveries))
		}
	}
	if code := shop.create(object{"url": lunch}).Code; issued[code] {
		t.Errorf("%s was issued twice", code)
	}
	d.visit("/menu", http.StatusFound, lunch)
}
