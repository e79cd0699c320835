package e2e

import (
	"net/http"
	"testing"
)

const statusBlocked = http.StatusUnavailableForLegalReasons

func TestTheReviewersJourneyInABrowser(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	owner, reviewer, public := d.account("Owner", "owner"), d.account(marked("reviewer"), "reviewer"), client{d: d}
	codes := []string{"first", "second", "third", "fourth", "fifth"}
	for _, code := range codes {
		owner.create(object{"url": lunch + code, "alias": code, "title": marked("title")})
	}
	u := newUser(t, d.api.url)

	u.Open(d.api.url + "/first+")
	u.reads(lunch + "first")
	u.Lacks(marked("title"))
	u.Press("Report this link")
	u.Fill("Short link", markup)
	u.Fill("Reason", marked("report"))
	u.Fill("Your contact", marked("contact"))
	u.Press("Send report")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Short link", markup, "must be a short link")
	u.Fill("Short link", baseURL+"/first")
	u.Press("Send report")
	u.reads("Thank you")
	for _, code := range codes[1:] {
		public.make("/reports", object{"link": code, "reason": marked(code)})
	}

	u.signIn(reviewer.key)
	u.reads(marked("report"), "Waiting", "minute")
	u.Press("first")
	u.reads(lunch+"first", marked("report"), marked("contact"),
		"Scanner findings", "None of the owner's other links is blocked", "Created")
	if count := u.linksTo("example.org"); count > 0 {
		t.Errorf("%d elements lead to the destination", count)
	}
	u.Fill("Private note", marked("note"))
	u.Press("Block link")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Reason", "", "is required")
	u.Fill("Reason", marked("public"))
	u.Choose("Ground", "The law")
	u.Press("Block link")
	u.isAt("/reports/second")
	u.Within("#others").Shows("first", marked("public"))
	contains(t, d.visit("/first", statusBlocked, "").text, "the law")
	u.Press("Dismiss reports")
	u.isAt("/reports/third")
	d.visit("/second", http.StatusFound, lunch+"second")

	u.Press("Back to the queue")
	u.Tick("Tick all")
	u.Fill("Reason", marked("together"))
	u.Fill("Private note", marked("batch"))
	u.Press("Block links")
	u.reads("3 cases decided", "No open reports")

	for _, code := range []string{"first", "third", "fourth", "fifth"} {
		owner.make("/links/"+code+"/appeals", object{"statement": marked("appeal " + code)})
	}
	u.Press("Appeals")
	u.Fill("Domain", markup)
	u.Fill("Owner", markup)
	u.Press("Filter")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Owner", markup, "any account or team")
	u.Press("Clear")
	u.Press("first")
	u.reads(marked("appeal first"), marked("public"), marked("note"), marked("report"))
	u.Fill("Reason", marked("restored"))
	u.Press("Restore link")
	u.isAt("/appeals/third.1")
	u.Shows("The link first is active")
	d.visit("/first", http.StatusFound, lunch+"first")
	u.Fill("Reason", marked("kept"))
	u.Press("Keep blocked")
	u.isAt("/appeals/fourth.1")
	d.visit("/third", statusBlocked, "")

	// Another reviewer gets to one of the ticked cases first.
	u.Press("Back to the queue")
	u.Tick("Tick fourth")
	u.Tick("Tick fifth")
	d.admin.expect(http.StatusOK, "POST /appeals/fourth.1/decision", object{"outcome": "rejected", "reason": "No"})
	u.Fill("Reason", marked("both"))
	u.Press("Restore links")
	u.ExpectStatus(http.StatusConflict)
	u.reads("Not decided: fourth", "1 case decided")
	d.visit("/fourth", statusBlocked, "")
	d.visit("/fifth", http.StatusFound, lunch+"fifth")

	u.Press("Sweeps")
	u.Fill("Domain or owner", markup)
	u.Press("Dry run")
	u.refused(u.Browser, http.StatusUnprocessableEntity, "Domain or owner", markup, "must")
	u.Fill("Domain or owner", "example.org")
	u.Press("Dry run")
	u.reads("it would block 5 links")
	d.visit("/first", http.StatusFound, lunch+"first")
	u.Fill("Public reason", marked("sweep"))
	u.Fill("Private note", marked("sweep note"))
	u.Press("Block 5 links")
	u.reads("Sweep of example.org", marked("sweep"))
	d.awaitVisit("/first", statusBlocked, "")
	u.Fill("Reason", marked("undo"))
	u.Press("Undo sweep")
	u.reads(marked("undo"))
	d.awaitVisit("/first", http.StatusFound, lunch+"first")

	u.open("/links/second")
	u.Click("Block this link")
	u.Fill("Public reason", marked("direct"))
	u.Fill("Private note", marked("direct note"))
	u.Press("Block link")
	u.reads(marked("direct"), marked("direct note"), marked("reviewer"))
	u.Open(d.api.url + "/second+")
	u.ExpectStatus(statusBlocked)
	u.reads(marked("direct"))
	u.Lacks(lunch, "direct note")
	u.Press("Sign in to appeal")
	u.Fill("Reason for lifting it", marked("lifted"))
	u.Press("Lift block")
	u.reads("The block is lifted", marked("lifted"))
}
