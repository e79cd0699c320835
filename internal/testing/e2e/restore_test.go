package e2e

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/eventstore"
	"linkledger/eventstore/esdb"
	"linkledger/eventstore/postgres"
	"linkledger/eventstore/sqlite"
	"linkledger/internal/recovery/backup"
	"linkledger/internal/sidetable"
)

func TestARestoreTakesOverOnlyWhenToldAndThenRecovers(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		file := filepath.Join(d.dir, "backup")
		shop := d.beforeTheLoss()
		d.run("backup", file)
		lost := d.makeLoss(shop)

		restoring := d.machine
		if d.stack == nil {
			d.api.stop()
			moveAway(t, d.dataDir(), "events.db*")
		} else {
			d.awaitProjections()
			restoring = d.with("LINKLEDGER_EVENT_STORE=" + postgresStore(t).url)
		}
		before := digestsOf(t, d.dataDir())
		contains(t, restoring.try("restore", file).log, "is in use", "nothing was changed", "--take-over")
		if d.stack == nil && !maps.Equal(before, digestsOf(t, d.dataDir())) {
			t.Error("the refused restore changed the folder")
		}

		listed := restoring.run("restore", file, "--take-over")
		if d.stack != nil {
			// These are still on the other copy of the log, and must leave the stores to the new one.
			for _, p := range d.processes() {
				p.awaitRefusal()
			}
			d.machine, d.redirects = restoring, nil
			d.startWorker()
			d.startRedirect()
		}
		d.startAPI()
		d.expectRecovered(lost, listed)
	})
}

func TestADashboardThatARestoreWasNotShownIsNotEmptied(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	file, elsewhere := filepath.Join(d.dir, "backup"), filepath.Join(d.dir, "elsewhere")
	shop := d.beforeTheLoss()
	d.run("backup", file)
	lost := d.makeLoss(shop)
	d.api.stop()

	d.run("restore", file, "--data-dir", elsewhere)
	moveAway(t, d.dataDir(), "events.db*")
	copyFiles(t, elsewhere, d.dataDir(), "events.db*")
	d.startAPI()
	d.api.awaitRefusal()
	contains(t, d.api.text(), "in another copy of the log")
	d.expectRecovered(lost, d.recover())
}

func TestADrillReachesNobodyUntilItIsToldTo(t *testing.T) {
	t.Parallel()
	production, endpoint := embedded(t), newReceiver(t)
	file := filepath.Join(production.dir, "backup")
	webhook := object{"url": endpoint.URL, "topics": []string{"link"}}
	production.admin.expect(http.StatusCreated, "POST /webhooks", webhook)
	production.run("backup", file)
	production.api.stop()

	drill := newDeployment(t, nil)
	contains(t, drill.run("restore", file), "linkledger webhooks resume")
	drill.startAPI()
	drill.admin.create(object{"url": lunch, "alias": "menu"})
	// Nothing shows that a delivery will never come, so this leaves a worker the time for one.
	drill.admin.current("/links")
	time.Sleep(time.Second)
	contains(t, drill.run("webhooks", "--server", drill.api.url), "paused since a restore")
	if deliveries := endpoint.all(); len(deliveries) != 0 {
		t.Errorf("the drill sent %v", deliveries)
	}
	drill.run("webhooks", "resume", "--server", drill.api.url)
	endpoint.await(t, "link.created")
}

// A stoppingLog takes only so many appends, as if its restore were then killed.
type stoppingLog struct {
	eventstore.Store
	left int
}

var errKilled = errors.New("killed")

func (s *stoppingLog) AppendMany(ctx context.Context, records []eventstore.Record) error {
	taken := min(s.left, len(records))
	s.left -= taken
	if err := s.Store.AppendMany(ctx, records[:taken]); err != nil || taken == len(records) {
		return err
	}
	return errKilled
}

func restorePartly(t *testing.T, path string, log eventstore.Store, appends int) {
	t.Helper()
	content := strings.NewReader(readFile(t, path))
	file, err := backup.Check(t.Context(), content, content.Size(), nil, nil)
	noError(t, err)
	target := backup.Target{Log: &stoppingLog{log, appends}}
	if _, err := file.Restore(t.Context(), target, time.Now(), nil); !errors.Is(err, errKilled) {
		t.Fatalf("the restore ended with %v", err)
	}
	noError(t, log.Close())
}

func TestAnUnfinishedRestoreIsNotServedAndStillResumes(t *testing.T) {
	t.Parallel()
	source := embedded(t)
	file := filepath.Join(source.dir, "backup")
	source.admin.create(object{"url": lunch, "alias": "menu"})
	source.admin.ok("POST /links/menu/block", object{"reason": "phishing"})
	source.api.stop()
	events := decode[struct{ Events int }](t, source.run("backup", file, "--json")).Events

	for name, appends := range map[string]int{"at once": 0, "before the block": events - 1} {
		t.Run("sqlite "+name, func(t *testing.T) {
			d := newDeployment(t, nil)
			noError(t, os.Mkdir(d.dataDir(), 0o700))
			log, err := sqlite.Open(t.Context(), filepath.Join(d.dataDir(), "events.db"))
			noError(t, err)
			restorePartly(t, file, log, appends)
			refusing := d.serve()
			refusing.awaitRefusal()
			contains(t, refusing.text(), "run `linkledger restore` again")
			contains(t, d.try("backup", filepath.Join(d.dir, "half")).log, "has not finished")
			refusing.stop()
			d.run("restore", file)
			d.startAPI()
			d.visit("/menu", http.StatusUnavailableForLegalReasons, "")
		})
		for kind, newStore := range eventStores {
			t.Run(kind+" "+name, func(t *testing.T) {
				url := newStore(t).url
				d := newDeployment(t, []string{"LINKLEDGER_EVENT_STORE=" + url, "LINKLEDGER_CLICKS=off"})
				restorePartly(t, file, openServerLog(t, url), appends)
				redirect := d.startRedirect()
				redirect.awaitRefusal()
				d.run("restore", file)
				redirect.awaitReady()
				d.visit("/menu", http.StatusUnavailableForLegalReasons, "")
			})
		}
	}
}

func openServerLog(t testing.TB, url string) eventstore.Store {
	t.Helper()
	if strings.HasPrefix(url, "esdb") {
		log, err := esdb.Open(t.Context(), url, slog.New(slog.DiscardHandler))
		noError(t, err)
		return log
	}
	log, err := postgres.Open(t.Context(), url)
	noError(t, err)
	return log
}

func TestARestoreThatIsMarkedOnlyInTheSideTableIsNotServed(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	d.api.stop()
	table, err := sidetable.OpenSQLite(t.Context(), filepath.Join(d.dataDir(), "side.db"))
	noError(t, err)
	noError(t, errors.Join(table.Put(t.Context(), sidetable.UnfinishedRestoreKey, "a digest"), table.Close()))
	refusing := d.serve()
	refusing.awaitRefusal()
	contains(t, refusing.text(), "run `linkledger restore` again")
}
