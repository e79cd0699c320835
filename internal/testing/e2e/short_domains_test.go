package e2e

import (
	"net/http"
	"net/url"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

// The checks share a deployment, since starting one takes longer than all of them.
func TestShortDomains(t *testing.T) {
	onEachProfile(t, func(_ *testing.T, d *deployment) {
		d.addBolt()
		d.expectEachDomainToKeepItsOwnLinks()
		d.expectWidePathsToRedirect()
		d.expectAReportToFindAWidePath()
		d.expectAnImportedBaseHostToMeanTheDefault()

		loop := object{"url": "https://bolt.example/loop"}
		contains(d.t, d.admin.expect(http.StatusUnprocessableEntity, "POST /links", loop).text, `"field":"url"`)

		d.api.stop() // It may hold the data folder.
		refused := d.try(serveOnFreePorts("--base-url=https://bolt.example")...)
		if refused.status != 1 {
			d.t.Errorf("with another domain's host as its base URL, serve exited with %d", refused.status)
		}
		contains(d.t, refused.log, "--base-url", "belongs to the short domain bolt")
	})
}

// awaitAnswer waits until every redirect process has heard of a change.
func (d *deployment) awaitAnswer(v visitRequest, status int, location string) {
	d.t.Helper()
	for _, p := range d.redirects {
		testlog.Eventually(d.t, v.host+v.path+" answers "+http.StatusText(status), func() bool {
			return v.sendTo(d.t, p.url).is(status, location)
		})
	}
}

func (d *deployment) expectEachDomainToKeepItsOwnLinks() {
	d.admin.create(object{"url": lunch, "alias": "sale"})
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.create(object{"url": dinner, "alias": "sale", "shortDomain": "bolt"})
	d.awaitAnswer(visitRequest{host: boltHost, path: "/sale"}, http.StatusFound, dinner)

	d.expectVisit(visitRequest{host: "BOLT.example:443", path: "/sale"}, http.StatusFound, dinner)
	d.expectVisit(visitRequest{path: "/sale"}, http.StatusFound, lunch)
	d.expectVisit(visitRequest{host: "unregistered.example", path: "/sale"}, http.StatusFound, lunch)
	d.expectVisit(visitRequest{path: "/menu"}, http.StatusFound, lunch)
	d.expectVisit(visitRequest{host: boltHost, path: "/menu"}, http.StatusNotFound, "")
	d.expectVisit(visitRequest{path: "/bolt~sale"}, http.StatusNotFound, "")
}

func (d *deployment) expectWidePathsToRedirect() {
	for path, encoded := range map[string]string{
		"docs/setup": "docs%2Fsetup",
		"guide.pdf":  "guide%2Epdf",
		"메뉴":         url.PathEscape("메뉴"),
	} {
		leadsTo := lunch + "/" + url.PathEscape(path)
		d.admin.create(object{"url": leadsTo, "alias": path, "shortDomain": boltHost})
		for _, spelling := range []string{path, encoded, path + "/", path + "."} {
			d.expectVisit(visitRequest{host: boltHost, path: "/" + spelling}, http.StatusFound, leadsTo)
		}
		d.expectVisit(visitRequest{path: "/" + path}, http.StatusNotFound, "")
	}
}

func (d *deployment) expectAReportToFindAWidePath() {
	d.admin.create(object{"url": dinner, "alias": "setup"})
	d.admin.create(object{"url": dinner, "alias": "setup", "shortDomain": "bolt"})
	id := client{d: d}.make("/reports", object{"link": "https://bolt.example/docs/setup", "reason": "spam"})
	report := as[struct{ Code string }](d.admin.expect(http.StatusOK, "GET /reports/"+id, nil))
	if report.Code != "bolt~docs~2Fsetup" {
		d.t.Errorf("the report was filed against %q", report.Code)
	}
}

func (d *deployment) expectAnImportedBaseHostToMeanTheDefault() {
	const header = "shortCode,longUrl,domain\n"
	named := d.admin.imports(d.write("named.csv", header+"old,"+lunch+","+defaultHost+"\n"))
	blank := d.admin.imports(d.write("blank.csv", header+"old,"+lunch+",\n"))
	if named.Created != 1 || blank.Created != 0 || blank.Existing != 1 {
		d.t.Errorf("naming the base host gave %+v, and then a blank domain %+v", named, blank)
	}
	d.expectVisit(visitRequest{path: "/old"}, http.StatusFound, lunch)
}

func TestANewDomainIsObeyedWithinTheBudgetAndNeverGuessedAt(t *testing.T) {
	onEachStack(t, func(_ *testing.T, d *deployment) {
		others := d.redirects
		cutOff, link := d.startCutOff()
		atBolt := visitRequest{host: boltHost, path: "/sale"}
		d.admin.create(object{"url": lunch, "alias": "sale"})
		d.expectVisit(atBolt, http.StatusFound, lunch)

		mend := link.Cut()
		d.addBolt()
		registered := time.Now()
		d.admin.create(object{"url": dinner, "alias": "sale", "shortDomain": "bolt"})
		time.Sleep(time.Until(registered.Add(budget)))
		for _, p := range others {
			p.expectVisit(atBolt, http.StatusFound, dinner)
		}
		// Redis still vouches for the default domain's link, so only the host is in doubt.
		cutOff.expectVisit(atBolt, http.StatusServiceUnavailable, "")
		cutOff.expectVisit(visitRequest{host: "unregistered.example", path: "/sale"}, http.StatusServiceUnavailable, "")

		mend()
		d.awaitAnswer(atBolt, http.StatusFound, dinner)
	}, shortBudget)
}
