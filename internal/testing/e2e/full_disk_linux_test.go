package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/uuid"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

// A crowdedDisk holds a data folder, and another program that takes all of the room that it can get.
type crowdedDisk struct {
	t *testing.T
	*services.Disk
}

func newCrowdedDisk(t *testing.T) crowdedDisk {
	t.Helper()
	disk := services.NewDisk(t, true)
	if !disk.Mounted() {
		t.Skip("needs the right to mount a tmpfs")
	}
	return crowdedDisk{t: t, Disk: disk}
}

// fill takes whatever is free, again if it was called before.
func (c crowdedDisk) fill() {
	c.t.Helper()
	file, err := os.OpenFile(filepath.Join(c.Dir, "other"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		c.t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // Its writes are meant to fail.
	for zeros := make([]byte, 1<<20); err == nil; {
		_, err = file.Write(zeros)
	}
}

func (c crowdedDisk) remove(name string) {
	c.t.Helper()
	if err := os.Remove(filepath.Join(c.Dir, name)); err != nil {
		c.t.Fatal(err)
	}
}

// awaitReserve waits until the reserve is an eighth of the test's disk.
func (d *deployment) awaitReserve() {
	d.t.Helper()
	testlog.Eventually(d.t, "the reserve is whole", func() bool { return d.api.metric("disk_reserve_bytes") == 48<<20 })
}

// importNumbered makes links whose codes are a prefix and a number, counted from 0.
func (d *deployment) importNumbered(prefix, destination string, links int) {
	d.t.Helper()
	var rows strings.Builder
	for i := range links {
		fmt.Fprintf(&rows, "%s%d,%s\n", prefix, i, destination)
	}
	d.admin.imports(d.write(prefix+".csv", "code,url\n"+rows.String()))
}

func TestWithTheDiskFullTakedownsAndVisitsGoOn(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a stop that cannot store its clicks")
	}
	t.Parallel()
	disk := newCrowdedDisk(t)
	d := embedded(t, "LINKLEDGER_DATA_DIR="+disk.Dir)
	shop := d.account("Shop", "owner")
	for _, code := range []string{"menu", "first", "reported", "form", "later"} {
		shop.create(object{"url": lunch, "alias": code})
	}
	d.importNumbered("swept", "https://bad.example.net/", 600)
	report := client{d: d}.make("/reports", object{"link": "reported", "reason": "spam"})
	d.admin.links("") // This waits for the dashboard.
	d.api.stop()      // This empties the write-ahead logs, whose room would otherwise be used again.
	d.startAPI()
	d.awaitReserve()
	shop.create(object{"url": lunch})
	disk.fill()

	// Nothing but a takedown touches the reserve.
	for route, body := range map[string]object{
		"POST /links":       {"url": lunch},
		"PATCH /links/menu": {"url": dinner},
		"POST /reports":     {"link": "menu", "reason": "spam"},
	} {
		contains(t, shop.expect(http.StatusServiceUnavailable, route, body).text, "disk-full")
	}
	d.api.click(http.MethodGet, "/menu")
	d.visit("/menu", http.StatusFound, lunch)
	if full, held := d.api.metric("disk_full"), d.api.metric("disk_reserve_bytes"); full != 1 || held != 48<<20 {
		t.Errorf("disk_full is %v, and the reserve %v", full, held)
	}
	// The worker may have signed the last event before the disk was full, and then nothing needs saving.
	checkpoint := d.admin.call("GET /audit/checkpoint", nil)
	if checkpoint.StatusCode != http.StatusOK && checkpoint.StatusCode != http.StatusServiceUnavailable {
		t.Errorf("a checkpoint answered %d %s", checkpoint.StatusCode, checkpoint.text)
	}

	d.block("first")
	d.visit("/first", statusBlocked, "")
	disk.fill()
	d.admin.expect(http.StatusOK, "POST /reports/"+report+"/decision", object{"outcome": "blocked", "reason": "spam"})
	d.visit("/reported", statusBlocked, "")
	disk.fill()
	reviewer, _ := d.signIn("/console", adminKey)
	form := url.Values{"form": {"block"}, "action": {"block"}, "reason": {"spam"}, "token": {uuid.NewString()}}
	reviewer.post(http.StatusSeeOther, "/links/form", form.Encode())
	d.visit("/form", statusBlocked, "")
	contains(t, reviewer.get(http.StatusOK, "/status").text, "The disk is full")
	disk.fill()
	sweep := d.admin.make("/sweeps", object{"domain": "bad.example.net", "reason": "malware"})
	testlog.Eventually(t, "the sweep is done", func() bool {
		return strings.Contains(d.admin.call("GET /sweeps/"+sweep, nil).text, `"finished"`)
	})
	d.visit("/swept599", statusBlocked, "")

	for _, signal := range []os.Signal{os.Interrupt, os.Kill} {
		d.api.signal(signal)
		<-d.api.exited
		disk.fill()
		d.startAPI()
		d.visit("/menu", http.StatusFound, lunch)
		d.visit("/first", statusBlocked, "")
	}
	disk.fill()
	d.block("later")
	d.admin.expect(http.StatusOK, "POST /accounts/"+shop.id+"/suspend", object{"reason": "spam"})

	disk.remove("other")
	d.admin.create(object{"url": dinner, "alias": "again"})
	d.awaitReserve()
	d.admin.expect(http.StatusOK, "GET /audit/checkpoint", nil)
	d.api.click(http.MethodGet, "/again")
	d.admin.awaitStats("/links/again/stats", 1, 0)
	if blocked := d.admin.links("status=blocked"); len(blocked) != 604 {
		t.Errorf("the list has %d blocked links", len(blocked))
	}
}

func TestWithTheDiskFullRulesAndFeedsStillBlock(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for a feed to be loaded again")
	}
	t.Parallel()
	disk := newCrowdedDisk(t)
	feed := filepath.Join(t.TempDir(), "feed.txt")
	list := func(host string) {
		if err := os.WriteFile(feed, []byte(host+"\n"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	list("unrelated.example.net")
	d := embedded(t, "LINKLEDGER_DATA_DIR="+disk.Dir, "LINKLEDGER_FEED="+feed, "LINKLEDGER_FEED_INTERVAL=1s")
	d.admin.create(object{"url": "https://ruled.example.net/", "alias": "ruled"})
	d.admin.create(object{"url": "https://listed.example.net/", "alias": "listed"})
	d.admin.links("") // This waits for the dashboard.
	d.awaitReserve()
	disk.fill()

	d.admin.make("/rules", object{"domain": "ruled.example.net", "reason": "malware"})
	list("listed.example.net")
	testlog.Eventually(t, "both links are blocked", func() bool { return len(d.admin.links("status=blocked")) == 2 })
	d.visit("/ruled", statusBlocked, "")
	d.visit("/listed", statusBlocked, "")
}

func TestBlocksOutlastTheReadModelsShareOfTheReserve(t *testing.T) {
	if testing.Short() {
		t.Skip("uses up the reserve")
	}
	t.Parallel()
	const links = 3000
	disk := newCrowdedDisk(t)
	d := embedded(t, "LINKLEDGER_DATA_DIR="+disk.Dir)
	d.importNumbered("link", lunch, links)
	d.api.stop() // This empties the write-ahead logs, whose room would otherwise be used again.
	d.startAPI()
	d.awaitReserve()

	blocked := 0
	for ; blocked < links-1; blocked++ {
		disk.fill()
		got := d.admin.call(fmt.Sprint("POST /links/link", blocked, "/block"), object{"reason": "spam"})
		if got.StatusCode != http.StatusOK {
			contains(t, got.text, "disk-full")
			break
		}
	}
	t.Logf("%d blocks landed", blocked)
	if held := d.api.metric("disk_reserve_bytes"); blocked < 300 || held > 2<<20 {
		t.Errorf("only %d blocks landed, and %v bytes of the reserve are left", blocked, held)
	}
	d.api.stop()
	disk.fill()
	d.startAPI()
	d.visit(fmt.Sprint("/link", blocked-1), statusBlocked, "")
	d.visit(fmt.Sprint("/link", blocked), http.StatusFound, lunch)
}

func TestABackupNeedsNoRoomOnTheDataDisk(t *testing.T) {
	t.Parallel()
	disk := newCrowdedDisk(t)
	d := embedded(t, "LINKLEDGER_DATA_DIR="+disk.Dir)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	// One click is filed by a read, and the other is left in the inbox.
	d.api.click(http.MethodGet, "/menu")
	d.admin.awaitStats("/links/menu/stats", 1, 0)
	d.api.click(http.MethodGet, "/menu")
	testlog.Eventually(t, "the clicks are stored", func() bool { return d.api.metric("clicks_stored_total") == 2 })
	disk.fill()
	contains(t, d.run("backup", "backup.gz"), "2 clicks")

	d.api.stop()
	disk.remove("reserve") // as in a folder of the last release
	disk.fill()
	contains(t, d.run("backup", "backup.gz"), "2 clicks")
	contains(t, d.try("backup", filepath.Join(disk.Dir, "backup.gz")).log, "no space left")
	if left, _ := filepath.Glob(filepath.Join(disk.Dir, "backup*")); len(left) > 0 {
		t.Errorf("a backup that failed left %v", left)
	}
	d.startAPI()
	d.visit("/menu", http.StatusFound, lunch)

	// That start had no room to share the databases. Once there is some, backups need no restart.
	disk.remove("other")
	testlog.Eventually(t, "the stores are reopened", func() bool { return d.try("backup", "later.gz").status == 0 })

	restored := newDeployment(t, nil)
	restored.run("restore", filepath.Join(d.dir, "backup.gz"))
	restored.startAPI()
	restored.admin.awaitStats("/links/menu/stats", 2, 0)
}
