package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

type (
	report struct{ ID, Source, Reason, Contact, Status, URL, DecidedAt, DecidedByName, Note string }
	// A reported link is an item of the queue.
	reported struct {
		ID, Code, LastReportID string
		ReportCount            int
		Link                   link
		Reports                []report
	}
	appeal struct {
		ID, Code, Status, Statement string
		History                     []event
		Reports                     []report
	}
)

func (c client) reports() []reported {
	c.d.t.Helper()
	return as[page[reported]](c.current("/reports")).Items
}

func (c client) appeals(query string) []appeal {
	c.d.t.Helper()
	return as[page[appeal]](c.current("/appeals?" + query)).Items
}

// awaitScan waits until a whole scan has run that began after the call. It adds a rule
// against the deployment's oldest link, which a scan reaches last, and waits for that block.
func (d *deployment) awaitScan(oldest string) {
	d.t.Helper()
	d.admin.make("/rules", object{"domain": oldest + ".example", "reason": "a canary"})
	d.awaitVisit("/"+oldest, http.StatusUnavailableForLegalReasons, "")
}

func TestReportBlockAppealUpheldAndTheNextScanLeavesItAlone(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		const scam, contact = "https://shop.example/pay", "tipster@example.net"
		shop, desk, public := d.account("Shop", "owner"), d.account("Desk", "reviewer"), client{d: d}
		shop.create(object{"url": "https://canary.example/", "alias": "canary"})
		shop.create(object{"url": scam, "alias": "menu"})
		firstReport := object{"link": baseURL + "/menu?fbclid=1", "reason": "it asks for my PIN", "contact": contact}
		first := public.make("/reports", firstReport)
		public.make("/reports", object{"link": "menu", "reason": "same here"})
		queue := desk.reports()
		if len(queue) != 1 || queue[0].ID != first || len(queue[0].Reports) != 2 ||
			queue[0].Reports[0].Contact != contact {
			t.Fatalf("the queue is %+v", queue)
		}
		lacks(t, d.account("Audit", "auditor").current("/reports").text, contact)
		d.visit("/menu", http.StatusFound, scam)

		decision := object{"outcome": "blocked", "reason": "Phishing", "note": "kit 7", "all": true}
		desk.expect(http.StatusOK, "POST /reports/"+first+"/decision", decision)
		desk.expect(http.StatusConflict, "POST /reports/"+first+"/decision", object{"outcome": "dismissed"})
		blocked := d.visitChanged("/menu", http.StatusUnavailableForLegalReasons, "")
		contains(t, blocked.text, "Phishing", "appeals file menu")
		if len(desk.reports()) != 0 {
			t.Error("the link's other report is still open")
		}
		desk.make("/rules", object{"domain": "shop.example", "reason": "A known scam"})
		testlog.Eventually(t, "the rule has blocked it too", func() bool {
			return len(shop.ok("GET /links/menu", nil).Blocks) == 2
		})
		blocks := shop.ok("GET /links/menu", nil).Blocks
		if blocks[0].Automatic || blocks[0].Evidence != "report:"+first || !blocks[1].Automatic ||
			blocks[1].Source != "rule" {
			t.Errorf("the blocks are %+v", blocks)
		}

		desk.expect(http.StatusOK, "POST /accounts/"+shop.id+"/suspend", object{"reason": "under review"})
		contains(t, shop.expect(http.StatusForbidden, "POST /links", object{"url": lunch}).text, "account-suspended")
		id := shop.make("/links/menu/appeals", object{"statement": "It is my real shop"})
		shop.expect(http.StatusConflict, "POST /links/menu/appeals", object{"statement": "Again"})
		contains(t, d.admin.expect(http.StatusConflict, "POST /links/menu/purge", nil).text, "appeal-open")
		open := desk.appeals("status=open&domain=shop.example&owner=" + shop.id)
		if len(open) != 1 || open[0].Statement != "It is my real shop" || len(open[0].History) != 4 ||
			len(open[0].Reports) != 3 ||
			len(desk.appeals("domain=hop.example")) != 0 {
			t.Errorf("the appeals are %+v", open)
		}
		shownToOwner := shop.current("/appeals").text + shop.call("GET /links/menu/history", nil).text
		lacks(t, shownToOwner, contact, "kit 7", "my PIN")

		statuses := together(6, func(int) string {
			upheld := object{"outcome": "upheld", "reason": "It is genuine"}
			return desk.call("POST /appeals/"+id+"/decision", upheld).Status
		})
		if all := strings.Join(statuses, ""); strings.Count(all, "200") != 1 || strings.Count(all, "409") != 5 {
			t.Errorf("six decisions at once: %v", statuses)
		}
		d.visitChanged("/menu", http.StatusFound, scam)
		d.awaitScan("canary")
		d.visit("/menu", http.StatusFound, scam)
		const want = "LinkCreated LinkBlocked LinkBlocked AppealFiled AppealDecided LinkUnblocked"
		if got := typesOf(shop.history("menu")); got != want {
			t.Errorf("the history is %s", got)
		}
		desk.expect(http.StatusOK, "POST /accounts/"+shop.id+"/reinstate", nil)
		shop.create(object{"url": lunch})

		desk.expect(http.StatusOK, "DELETE /reports/"+first+"/contact", nil)
		lacks(t, desk.current("/reports?status=blocked").text, contact)
		files, _ := filepath.Glob(filepath.Join(d.dir, "linkledger-data", "*"))
		for _, name := range files {
			if content, _ := os.ReadFile(name); strings.Contains(string(content), contact) {
				t.Errorf("%s still holds the contact", name)
			}
		}
	})
}

func TestNobodyJudgesTheirOwnLinkOrWithTheSettingTheirOwnBlock(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_INDEPENDENT_APPEALS=true")
	both, desk := d.account("Both", "owner", "reviewer"), d.account("Desk", "reviewer")
	both.create(object{"url": lunch, "alias": "menu"})
	filed := client{d: d}.make("/reports", object{"link": "menu", "reason": "spam", "contact": "tipster@example.net"})
	both.expect(http.StatusNotFound, "POST /reports/"+filed+"/decision", object{"outcome": "dismissed"})
	desk.ok("POST /links/menu/block", object{"reason": "spam"})
	id := both.make("/links/menu/appeals", object{"statement": "not spam"})
	lacks(t, both.current("/reports").text+both.current("/appeals").text, "tipster", filed)

	decision := "POST /appeals/" + id + "/decision"
	contains(t, both.expect(http.StatusForbidden, decision, object{"outcome": "upheld"}).text, "own-link")
	contains(t, desk.expect(http.StatusForbidden, decision, object{"outcome": "upheld"}).text, "own-block")
	d.admin.expect(http.StatusUnprocessableEntity, decision, object{"outcome": "rejected"})
	d.admin.expect(http.StatusOK, decision, object{"outcome": "rejected", "reason": "it is spam"})
	d.visit("/menu", http.StatusUnavailableForLegalReasons, "")
	desk.ok("POST /links/menu/unblock", object{"reason": "on reflection"})
	d.visit("/menu", http.StatusFound, lunch)
}

func TestASweepFromTheCommandLine(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	shop := d.account("Shop", "owner")
	shop.create(object{"url": lunch, "alias": "menu"})
	d.admin.current("/links")
	cli := d.with("LINKLEDGER_SERVER=" + d.api.url)

	dryRun := cli.try("sweeps", "start", "--account", shop.id, "--reason=Spam")
	contains(t, dryRun.out+dryRun.log, "menu", "would be blocked: 1")
	d.visit("/menu", http.StatusFound, lunch)
	started := cli.run("sweeps", "start", "--account", shop.id, "--reason=Spam", "--yes", "--json")
	sweep := decode[struct{ ID string }](t, started).ID
	d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	cli.run("sweeps", "undo", sweep, "--reason=Wrong account")
	testlog.Eventually(t, "it is undone", func() bool {
		return strings.Contains(cli.run("sweeps", "show", sweep), "undone")
	})
	d.admin.current("/sweeps")
	contains(t, cli.run("sweeps"), sweep, "account "+shop.id)
}
