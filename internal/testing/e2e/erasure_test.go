package e2e

import (
	"net/http"
	"slices"
	"testing"
)

func TestAnErasureLeavesNoMarkerAnywhere(t *testing.T) {
	t.Parallel()
	for name, newStore := range eventStores {
		t.Run(name, func(t *testing.T) {
			notices := newNoticeServers(t)
			eraseAndSearch(startStack(t, newStore, mailSettings(notices.mail)...), notices)
		})
	}
	t.Run("embedded", func(t *testing.T) {
		notices := newNoticeServers(t)
		eraseAndSearch(embedded(t, mailSettings(notices.mail)...), notices)
	})
}

// eraseAndSearch erases one link whole, the past of a second, and one report on a third.
func eraseAndSearch(d *deployment, notices *noticeServers) {
	t, c := d.t, d.openCast()
	notices.subscribe(c)
	gone, kept, spared := c.plant("gone"), c.plant("kept"), c.plant("spared")
	gone.addPastPassword()
	gone.lengthen()
	otherAPI := d.startOtherAPI()
	search := func(subjects ...subject) (backup string, found places) {
		backup, found = d.backUp()
		found = joined(found, c.answers(subjects...), d.visitsTo("gone", "kept", "spared"), d.stores())
		if otherAPI != nil {
			found = joined(found, otherAPI.admin.apiAnswers("the other process", subjects))
		}
		return backup, found
	}

	d.awaitEveryProjection()
	_, before := search(gone.subject())
	d.expectTheSearchToFind(before, gone)
	gone.expectFound(past, true)
	gone.expectFound(live, true)
	contains(t, d.admin.settled("/links?q="+gone.mark(live, "urlpath")).text, `"gone"`)
	proofs := d.keepProofs("gone")
	notices.queueBehindAnOutage(gone)

	d.erase("gone", false)
	d.erase("kept", true)
	openReport := spared.reports[len(spared.reports)-1]
	d.admin.expect(http.StatusOK, "POST /reports/"+openReport+"/erase", object{"reason": "The reporter asked"})
	d.awaitErasures()

	erased := slices.Concat(gone.markers, kept.markers.with(past), spared.markers.with("open"))
	backup, after := search(gone.subject(), kept.subject(), spared.subject())
	expectErased(t, joined(after, notices.deliverTheQueues(gone)), erased)
	after.expectAll(t, theLog, erased.with("tag"))
	after.expectAll(t, "admin's API", slices.Concat(kept.markers.with(live), spared.markers.without("open")))
	// Clicks from before an erasure count under no campaign or tag, so the kept link needs new ones.
	kept.click()
	kept.owner.awaitStats("/links/kept/stats", plantedClicks+2, 0)
	expectInService := func() {
		d.visit("/gone", http.StatusGone, "")
		gone.expectFound(past, false)
		gone.expectFound(live, false)
		lacks(t, d.admin.settled("/links?status=purged&q="+gone.mark(live, "urlpath")).text, `"gone"`)
		kept.expectFound(past, false)
		kept.expectFound(live, true)
		kept.awaitRedirect()
		spared.awaitRedirect()
		gone.owner.awaitStats("/links/gone/stats", plantedClicks, 0)
	}
	expectInService()
	contains(t, proofs.expectToStand(d), saysErased)
	contains(t, proofs.verifyEvidence(d, "gone"), saysErased)
	contains(t, proofs.verifyEvidence(d, "kept"), saysErased, kept.mark(live, "urlpath"))

	d.expectRebuildsToChangeNothing()
	expectInService()
	expectErased(t, d.stores(), erased)

	restored := d.restoreElsewhere(backup, erased)
	restored.visit("/kept", http.StatusFound, kept.url)
	restored.visit("/gone", http.StatusGone, "")
	proofs.expectToStand(restored)
}

// expectTheSearchToFind shows that each place is read in a way that would find a marker there.
func (d *deployment) expectTheSearchToFind(found places, l *plantedLink) {
	d.t.Helper()
	all := l.markers
	destinations, current := all.with("host", "path", "utm"), all.with(live)
	// No answer has a password's hash, and only a link's own state has its external ID.
	inEvents := all.without("contact", "external", passwordHashMarker)
	wanted := map[string]markers{
		theLog:       all.without("contact"),
		theDashboard: slices.Concat(current, all.with("host", "campaign", "tag")),
		theSideTable: all.with("contact"),
		theBackup:    all,

		"admin's API":        all.without(passwordHashMarker),
		"admin's console":    inEvents,
		"admin's export":     current,
		"auditor's API":      destinations,
		"auditor's console":  destinations,
		"reviewer's API":     all.with("note", "statement", "contact"),
		"reviewer's console": all.with("statement", "contact"),
		"owner's API":        all.without("note", "statement", "contact", passwordHashMarker),
		"owner's console":    destinations,

		"API /links/" + l.code + "?at=":      all.with(past).with("host", "path", "utm", "title", "tag"),
		"console /links/" + l.code + "/past": destinations.with(past + "url"),
		"/history":                           slices.Concat(destinations, all.with("title")),
		"/evidence":                          destinations,
		"/changes":                           destinations,
		"/stats":                             all.with("campaign", "tag"),
		"/audit/log":                         inEvents,
		"/audit/events":                      inEvents,
	}
	if d.stack != nil {
		wanted["the other process"] = all.without(passwordHashMarker)
		wanted["Redis"] = current.with("host", "path", "utm")
		wanted["ClickHouse"] = all.with("urlhost", "utmsource", "utmmedium", "utmcampaign", "title", "tag")
	}
	for place, markers := range wanted {
		found.expectAll(d.t, place, markers)
	}
}

// expectErased allows only what an erasure says will remain: tags in the log, and EventStoreDB's own copy.
func expectErased(t testing.TB, found places, erased markers) {
	t.Helper()
	found.except(theStandIn).expectNone(t, erased.without("tag"))
	found.except(theLog, theBackup, theWebhook).except(answersFromTheLog...).expectNone(t, erased.with("tag"))
}

// startOtherAPI gives the deployment as a second API process serves it. The embedded profile can have none.
func (d *deployment) startOtherAPI() *deployment {
	if d.stack == nil {
		return nil
	}
	other := *d
	other.startAPI()
	return &other
}
