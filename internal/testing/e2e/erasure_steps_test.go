package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"linkledger/internal/testing/testlog"
)

// erase does as the console does: it names the preview that it was shown.
func (d *deployment) erase(code string, keepCurrent bool) {
	d.t.Helper()
	shown := d.admin.settled(fmt.Sprint("/links/", code, "/erasure?keepCurrent=", keepCurrent))
	preview := as[struct{ Preview string }](shown).Preview
	body := object{"reason": "The owner asked", "keepCurrent": keepCurrent, "preview": preview}
	d.admin.expect(http.StatusOK, "POST /links/"+code+"/erase", body)
}

var erasuresGauge = regexp.MustCompile(`(?s)>erasures<.*?</tr>`)

// erasuresRow gives the status page's row on erasures.
func (d *deployment) erasuresRow() string {
	d.t.Helper()
	return erasuresGauge.FindString(d.adminsPage("/status"))
}

// awaitErasures waits until the status page says that no store holds anything that was erased.
func (d *deployment) awaitErasures() {
	d.t.Helper()
	testlog.Eventually(d.t, "the erasures are finished", func() bool {
		time.Sleep(100 * time.Millisecond) // The page measures every store, so it is not asked for too often.
		return strings.Contains(strings.ToLower(d.erasuresRow()), ">current<")
	})
}

// awaitEveryProjection is awaitProjections, for any profile.
func (d *deployment) awaitEveryProjection() {
	d.t.Helper()
	if d.stack != nil {
		d.awaitProjections()
	}
	d.admin.current("/links")
}

func (d *deployment) expectRebuildsToChangeNothing() {
	d.t.Helper()
	read := func() (text string) {
		d.awaitEveryProjection()
		for _, path := range []string{
			"/links", "/links?status=purged", "/tags", "/reports", "/reports?status=blocked", "/appeals?status=upheld",
		} {
			text += d.admin.settled(path).text
		}
		if d.stack != nil {
			text += d.clickhouse.Query("SELECT * FROM link_versions ORDER BY code, revision")
		}
		return text
	}
	d.reconcile(0, nil)
	before := read()
	statuses := decode[page[struct{ Name string }]](d.t, d.run("projections", "status", "--json"))
	for _, projection := range statuses.Items {
		d.run("projections", "rebuild", projection.Name)
	}
	if after := read(); after != before {
		d.t.Errorf("before the rebuilds:\n%s\nafter them:\n%s", before, after)
	}
	d.reconcile(0, nil)
}

// restoreElsewhere serves a backup from new stores, which must hold nothing that was erased. A log from EventStoreDB
// goes into a new one, since that is how its own copy is destroyed.
func (d *deployment) restoreElsewhere(backup string, erased markers) *deployment {
	d.t.Helper()
	auditDir := copyFolder(d.t, filepath.Join(d.dataDir(), "audit"))
	restored := newDeployment(d.t, []string{"LINKLEDGER_AUDIT_DIR=" + auditDir})
	var newLog string
	if d.stack != nil && strings.HasPrefix(d.store.url, "esdb") {
		newLog = adapterStore(d.t).url
		restored.machine = restored.with("LINKLEDGER_EVENT_STORE=" + newLog)
	}
	restored.run("restore", backup)
	restored.startAPI()
	restored.reconcile(0, nil)
	found := restored.stores()
	if newLog != "" {
		found = joined(found, logAt(d.t, newLog))
	}
	found.expectAll(d.t, theLog, erased.with("tag"))
	found.expectNone(d.t, erased.without("tag"))
	return restored
}
