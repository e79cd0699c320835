package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"linkledger/internal/testing/testlog"
)

// fileReports files reports on a link, a few at a time, and gives the ID of one.
func (d *deployment) fileReports(code string, count int) (id string) {
	d.t.Helper()
	for left := count; left > 0; left -= 10 {
		id = together(min(left, 10), func(i int) string {
			return client{d: d}.make("/reports", object{"link": code, "reason": fmt.Sprint("Complaint ", left-i)})
		})[0]
	}
	return id
}

func (c client) reportsOn(code, status string) []report {
	c.d.t.Helper()
	return as[page[report]](c.current("/links/" + code + "/reports?limit=1000&status=" + status)).Items
}

func (c client) awaitReports(code, status string, count int) {
	c.d.t.Helper()
	testlog.Eventually(c.d.t, fmt.Sprint(code, " has ", count, " reports that are ", status), func() bool {
		return len(c.reportsOn(code, status)) == count
	})
}

func TestOfReviewersWhoDecideACaseAtOnceOneWins(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		const reports = 20
		rounds := 15
		if testing.Short() {
			rounds = 3
		}
		desks := []*deployment{d, d}
		if d.stack != nil {
			second := *d
			second.api = d.serve("--roles=api")
			desks[1] = &second
		}
		outcomes := []string{"blocked", "dismissed", "dismissed", "blocked"}
		var reviewers []client
		for i := range outcomes {
			reviewer := d.account(fmt.Sprint("Reviewer ", i), "reviewer")
			reviewer.d = desks[i%2]
			reviewers = append(reviewers, reviewer)
		}
		for round := range rounds {
			code := d.admin.create(object{"url": lunch}).Code
			d.fileReports(code, reports)
			open := d.admin.reportsOn(code, "open")
			answers := together(len(outcomes), func(i int) answer {
				decision := object{"outcome": outcomes[i], "reason": "Because", "all": true, "revision": 0}
				return reviewers[i].call("POST /reports/"+open[i*round%reports].ID+"/decision", decision)
			})
			winner := expectOneWinner(t, answers, outcomes)
			d.admin.awaitReports(code, outcomes[winner], reports)
			blocks := d.admin.ok("GET /links/"+code, nil).Blocks
			if wanted := strings.Count(outcomes[winner], "blocked"); len(blocks) != wanted {
				t.Errorf("round %d ended as %s, with the blocks %v", round, outcomes[winner], blocks)
			}
		}
	})
}

func expectOneWinner(t *testing.T, answers []answer, outcomes []string) (winner int) {
	t.Helper()
	for i, got := range answers {
		if got.StatusCode == http.StatusOK {
			winner = i
		}
	}
	for i, got := range answers {
		if i != winner {
			contains(t, got.text, "report-decided", fmt.Sprint(outcomes[winner], " by Reviewer ", winner))
		}
	}
	return winner
}

func TestACaseWithManyReportsIsCountedAndDecidedWhole(t *testing.T) {
	t.Parallel()
	reports := 1000
	if testing.Short() {
		reports = 130
	}
	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.fileReports("menu", reports)
	queued := as[page[reported]](d.admin.current("/reports")).Items[0]
	if queued.ReportCount != reports || len(queued.Reports) != 100 {
		t.Errorf("the queue counts %d reports, and lists %d", queued.ReportCount, len(queued.Reports))
	}
	v, _ := d.signIn("/console", adminKey)
	lacks(t, v.get(http.StatusOK, "/reports").text, `name="case"`)
	contains(t, v.get(http.StatusOK, "/reports/menu").text, "This page shows 100 of", "Show the next ones")

	late := d.fileReports("menu", 1)
	d.admin.current("/reports")
	decision := object{"outcome": "blocked", "reason": "Spam", "all": true, "through": queued.LastReportID}
	got := d.admin.expect(http.StatusOK, "POST /reports/"+queued.ID+"/decision", decision)
	if counts := as[struct{ Decided, StillOpen int }](got); counts.Decided != reports || counts.StillOpen != 1 {
		t.Errorf("the decision gave %+v", counts)
	}
	d.admin.awaitReports("menu", "blocked", reports)
	d.admin.expect(http.StatusOK, "POST /reports/"+late+"/decision", object{"outcome": "blocked", "reason": "Spam"})
	if blocks := d.admin.ok("GET /links/menu", nil).Blocks; len(blocks) != 1 {
		t.Errorf("the link has the blocks %v", blocks)
	}
}

func TestADecisionIsOnTheDestinationThatWasSeen(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		owner, reviewer := d.account("Owner", "owner"), d.account("Ana", "reviewer")
		owner.create(object{"url": lunch, "alias": "menu"})
		id := d.fileReports("menu", 1)
		owner.ok("PATCH /links/menu", object{"url": dinner})
		owner.ok("PATCH /links/menu", object{"title": "Only a title"})
		queued := as[page[reported]](reviewer.current("/reports")).Items[0]
		if queued.Link.URL != dinner || queued.Reports[0].URL != lunch {
			t.Errorf("the queue shows %+v", queued)
		}
		decide := "POST /reports/" + id + "/decision"
		for route, body := range map[string]object{
			decide:                   {"outcome": "dismissed", "revision": 0},
			"POST /links/menu/block": {"reason": "Spam", "revision": 0},
		} {
			contains(t, reviewer.expect(http.StatusConflict, route, body).text, "destination-changed", dinner)
		}
		reviewer.expect(http.StatusUnprocessableEntity, decide, object{"outcome": "dismissed", "revision": 9})

		if link := owner.ok("POST /links/menu/purge", nil); link.Status != "deleted" || link.URL != dinner {
			t.Errorf("a purge under an open report gave %+v", link)
		}
		reviewer.expect(http.StatusOK, decide, object{"outcome": "dismissed", "revision": 1, "note": "A rival's"})
		decided := as[report](d.admin.expect(http.StatusOK, "GET /reports/"+id, nil))
		if decided.DecidedByName != "Ana" || decided.DecidedAt == "" || decided.Note != "A rival's" {
			t.Errorf("the report is %+v", decided)
		}
		if types := typesOf(owner.history("menu")); types != "LinkCreated LinkRetargeted LinkDescribed LinkDeleted" {
			t.Errorf("the owner sees %s", types)
		}
		if link := owner.ok("POST /links/menu/purge", nil); link.Status != "purged" {
			t.Errorf("a purge with no open report gave %+v", link)
		}

		owner.create(object{"url": lunch, "alias": "direct"})
		d.fileReports("direct", 3)
		reviewer.ok("POST /links/direct/block", object{"reason": "Spam", "revision": 0})
		reviewer.awaitReports("direct", "blocked", 3)
	})
}

func TestRetentionWaitsForAnOpenReport(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_PURGE_DELETED_AFTER=1s")
	status := func(code string) string { return d.admin.ok("GET /links/"+code, nil).Status }
	d.admin.create(object{"url": lunch, "alias": "reported"})
	d.admin.create(object{"url": lunch, "alias": "other"})
	id := d.fileReports("reported", 1)
	d.admin.ok("DELETE /links/reported", nil)
	d.admin.ok("DELETE /links/other", nil)
	testlog.Eventually(t, "the link that was deleted later is purged", func() bool {
		return status("other") == "purged"
	})
	if got := status("reported"); got != "deleted" {
		t.Errorf("the reported link is %s", got)
	}
	d.admin.expect(http.StatusOK, "POST /reports/"+id+"/decision", object{"outcome": "dismissed"})
	testlog.Eventually(t, "the reported link is purged", func() bool { return status("reported") == "purged" })
}

func TestTwoReviewersInBrowsersNeverGiveACaseTwoResults(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	owner := d.account("Owner", "owner")
	ana, ben := newUser(t, d.api.url), newUser(t, d.api.url)
	ana.signIn(d.account("Ana", "reviewer").key)
	ben.signIn(d.account("Ben", "reviewer").key)
	for _, code := range []string{"shared", "moved", "queued", "direct"} {
		owner.create(object{"url": lunch, "alias": code})
		d.fileReports(code, 3)
	}
	d.admin.current("/reports")

	// A report arrives between their page loads.
	ana.open("/reports/shared")
	client{d: d}.make("/reports", object{"link": "shared", "reason": "A late one", "contact": "me@example.net"})
	d.admin.current("/reports")
	ben.open("/reports/shared")
	ana.Fill("Private note", marked("note"))
	ana.Press("Dismiss reports")
	ana.reads("Your decision is recorded", "It leaves 1 other report open", "A late one")
	ben.Fill("Reason", marked("typed"))
	ben.Press("Block link")
	ben.ExpectStatus(http.StatusConflict)
	ben.reads("dismissed by Ana", "your reason was not recorded", "Decided by Ana", marked("note"))
	d.visit("/shared", http.StatusFound, lunch)
	ben.Press("Erase contact")
	ben.reads("The contact is erased")
	ben.Lacks("me@example.net")
	if typed := ben.Value("Reason"); typed != marked("typed") {
		t.Errorf("after erasing a contact, the reason is %q", typed)
	}
	ben.Press("Block link")
	d.visit("/shared", statusBlocked, "")

	retarget := func(code, url string) { owner.ok("PATCH /links/"+code, object{"url": url}) }
	ana.open("/reports/moved")
	retarget("moved", dinner)
	ana.Press("Dismiss reports")
	ana.ExpectStatus(http.StatusPreconditionFailed)
	ana.reads("It is now “"+dinner, "When this was reported, the link led to "+lunch)
	ana.Tick("Block even if the destination changes again")
	retarget("moved", dinner+"2")
	ana.Fill("Reason", "Phishing")
	ana.Press("Block link")
	d.visit("/moved", statusBlocked, "")

	ana.open("/reports")
	ana.reads("Complaint 1", "Complaint 2", "Complaint 3")
	retarget("queued", dinner)
	ana.Tick("Tick queued")
	ana.Fill("Reason", "Phishing")
	ana.Press("Block links")
	ana.ExpectStatus(http.StatusConflict)
	ana.reads("Not decided: queued", "Reported as "+lunch)
	d.visit("/queued", http.StatusFound, dinner)

	ana.open("/links/direct")
	ben.open("/reports/direct")
	retarget("direct", dinner)
	ana.Click("Block this link")
	ana.Fill("Public reason", "Phishing")
	ana.Press("Block link")
	ana.ExpectStatus(http.StatusPreconditionFailed)
	ana.Press("Block link")
	d.admin.awaitReports("direct", "blocked", 3)
	ben.Press("Dismiss reports")
	ben.ExpectStatus(http.StatusConflict)
	ben.reads("blocked by Ana")
}

func TestNextCaseGoesThroughTheWholeQueue(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	const cases = 30
	for i := range cases {
		d.fileReports(d.admin.create(object{"url": lunch, "alias": fmt.Sprint("case", i)}).Code, 1)
	}
	d.admin.current("/reports")
	v, _ := d.signIn("/console", adminKey)
	for i := range cases {
		next := fmt.Sprintf(`/reports/case%d">Next case`, (i+1)%cases)
		contains(t, v.get(http.StatusOK, fmt.Sprint("/reports/case", i)).text, next)
	}
}
