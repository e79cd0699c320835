package e2e

import (
	"net/http"
	"testing"
	"time"
)

// The checks share a deployment, since starting one takes longer than all of them.
func TestLinkBehaviour(t *testing.T) {
	onEachProfile(t, func(_ *testing.T, d *deployment) {
		d.expectQueriesToBeForwardedAsSent()
		d.expectOnlyAPersonToUseAVisit()
		d.expectAnEditToReplaceWhatWasCached()
		d.expectABlockToBeatAFallback()
		d.expectOnlyTheListedSchemes()
	}, endlessBudget, "LINKLEDGER_DESTINATION_SCHEMES=tel,mailto")
}

func (d *deployment) expectQueriesToBeForwardedAsSent() {
	d.admin.create(object{"url": "https://example.org/map?id=4#!floor/2", "alias": "map", "forwardQuery": true})
	for query, want := range map[string]string{
		"src=mail":                 "https://example.org/map?id=4&src=mail#!floor/2",
		"Store%20Name=North&a.b=1": "https://example.org/map?id=4&Store%20Name=North&a.b=1#!floor/2",
		"id=5":                     "https://example.org/map?id=4#!floor/2",
	} {
		d.visit("/map?"+query, http.StatusFound, want)
	}
}

func (d *deployment) expectOnlyAPersonToUseAVisit() {
	d.admin.create(object{"url": lunch, "alias": "once", "maxVisits": 1})
	for _, p := range d.redirects {
		for _, v := range []visitRequest{
			{path: "/once", agent: chatPreview},
			{path: "/once", method: http.MethodHead},
			{path: "/once+"},
		} {
			lacks(d.t, p.expectVisit(v, http.StatusOK, "").whole(), "example.org")
		}
	}
	d.redirects[0].expectVisit(visitRequest{path: "/once"}, http.StatusFound, lunch)
	d.expectVisit(visitRequest{path: "/once"}, http.StatusGone, "")
}

func (d *deployment) expectAnEditToReplaceWhatWasCached() {
	for _, alias := range []string{"limited", "later"} {
		d.admin.create(object{"url": lunch, "alias": alias})
		d.visit("/"+alias, http.StatusFound, lunch)
	}
	d.admin.ok("PATCH /links/later", object{"startsAt": time.Now().Add(time.Hour)})
	d.visitChanged("/later", http.StatusNotFound, "")

	d.admin.ok("PATCH /links/limited", object{"maxVisits": 1})
	d.awaitAnswer(visitRequest{path: "/limited", method: http.MethodHead}, http.StatusOK, "")
	d.redirects[0].expectVisit(visitRequest{path: "/limited"}, http.StatusFound, lunch)
	d.expectVisit(visitRequest{path: "/limited"}, http.StatusGone, "")
}

func (d *deployment) expectABlockToBeatAFallback() {
	d.admin.create(object{"url": lunch, "alias": "soon", "fallbackUrl": dinner, "startsAt": time.Now().Add(time.Hour)})
	d.admin.create(object{"url": lunch, "alias": "spent", "fallbackUrl": dinner, "maxVisits": 1})
	d.redirects[0].expectVisit(visitRequest{path: "/spent"}, http.StatusFound, lunch)
	for _, alias := range []string{"soon", "spent"} {
		d.expectVisit(visitRequest{path: "/" + alias}, http.StatusFound, dinner)
		d.block(alias)
		lacks(d.t, d.visitChanged("/"+alias, http.StatusUnavailableForLegalReasons, "").whole(), lunch, dinner)
	}
}

func (d *deployment) expectOnlyTheListedSchemes() {
	for _, url := range []string{"tel:+15555550100", "mailto:desk@example.org"} {
		d.visit("/"+d.admin.create(object{"url": url}).Code, http.StatusFound, url)
	}
	for _, url := range []string{"market://details?id=org.example", "javascript:alert(1)"} {
		d.admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": url})
	}
}

func TestASchemeThatRunsInTheBrowserCannotBeAdmitted(t *testing.T) {
	t.Parallel()
	refused := newMachine(t).try(serveOnFreePorts("--destination-schemes=tel,javascript")...)
	if refused.status == 0 {
		t.Error("serve did not fail")
	}
	contains(t, refused.log, "--destination-schemes", "javascript")
}
