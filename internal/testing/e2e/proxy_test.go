package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/google/uuid"
)

// tightLimits leaves --trusted-proxies at its default.
var tightLimits = []string{"LINKLEDGER_RATE_LIMITS=on", "LINKLEDGER_MISS_LIMIT=2/h", "LINKLEDGER_FAILED_KEY_LIMIT=2/h"}

const untrustedProxyWarning = "add it to --trusted-proxies"

func forwardedFor(addresses string) []string { return []string{"X-Forwarded-For", addresses} }

func TestBehindALocalProxyOneVisitorLocksNobodyElseOut(t *testing.T) {
	t.Parallel()
	d := embedded(t, tightLimits...)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	var statuses []int
	for i := range 3 {
		// The proxy adds the last entry. Those before it are the visitor's own.
		headers := forwardedFor(fmt.Sprintf("192.0.2.%d, 198.51.100.7", i))
		statuses = append(statuses, d.api.click("GET", "/none", headers...))
	}
	other := forwardedFor("198.51.100.8")
	statuses = append(statuses, d.api.click("GET", "/none", other...))
	statuses = append(statuses, d.api.click("GET", "/menu", append(other, "CF-IPCountry", "SE")...))
	if got := fmt.Sprint(statuses); got != "[404 404 429 404 302]" {
		t.Errorf("three misses of one visitor, and a miss and a visit of another: %s", got)
	}
	d.admin.awaitStats("/links/menu/stats", 1, 0)
	lacks(t, d.admin.expect(http.StatusOK, "GET /links/menu/stats", nil).text, `"SE"`)
	lacks(t, d.api.text(), untrustedProxyWarning)
}

func TestAProxyThatIsNotTrustedIsIgnoredAndLoggedOnce(t *testing.T) {
	t.Parallel()
	for _, trusted := range []string{"none", "10.0.0.0/8"} {
		d := embedded(t, append([]string{"LINKLEDGER_TRUSTED_PROXIES=" + trusted}, tightLimits...)...)
		var statuses []int
		for i := range 3 {
			statuses = append(statuses, d.api.click("GET", "/none", forwardedFor(fmt.Sprint("198.51.100.", i))...))
		}
		d.api.stop()
		warnings := strings.Count(d.api.text(), untrustedProxyWarning)
		if got := fmt.Sprint(statuses); got != "[404 404 429]" || warnings != 1 {
			t.Errorf("trusting %s gave %s and %d warnings", trusted, got, warnings)
		}
	}
}

func TestAValidKeyIsNeverRefusedForOthersFailures(t *testing.T) {
	t.Parallel()
	d := embedded(t, tightLimits...)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	// Neither key has been used yet, so neither is cached.
	byAPI, byConsole := d.account("Desk", "reviewer"), d.account("Other desk", "reviewer")
	mistyped := client{d: d, key: byAPI.key + "x"}
	unknown := client{d: d, key: "ll_nobody_0_wrong"}
	for range 2 {
		unknown.expect(http.StatusUnauthorized, "GET /links", nil)
	}
	unknown.expect(http.StatusTooManyRequests, "GET /links", nil)

	byAPI.ok("POST /links/menu/block", object{"reason": "Phishing"})
	v, _ := d.signIn("/console", byConsole.key)
	v.get(http.StatusOK, "/links/menu")
	mistyped.expect(http.StatusTooManyRequests, "GET /links", nil)
}

func TestNoNewAddressResetsTheCeilingOnALinksReports(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		d.admin.create(object{"url": lunch, "alias": "menu"})
		d.admin.create(object{"url": lunch, "alias": "sale"})
		sent := 0
		report := func(body object, headers ...string) answer {
			sent++
			headers = append(headers, forwardedFor(fmt.Sprint("198.51.100.", sent))...)
			return client{d: d}.call("POST /reports", body, headers...)
		}
		spam, key := object{"link": "menu", "reason": "spam"}, []string{"Idempotency-Key", uuid.NewString()}
		// Neither a refused report nor a repeated one counts.
		got := fmt.Sprint(
			report(object{"link": "menu"}).StatusCode,
			report(spam, key...).StatusCode,
			report(spam, key...).StatusCode,
			report(spam).StatusCode,
			report(object{"link": "sale", "reason": "spam"}).StatusCode,
		)
		if got != "422 201 201 201 201" {
			t.Errorf("the reports under the ceiling answered %s", got)
		}
		expectLimit(t, report(object{"link": baseURL + "/menu+", "reason": "spam"}), `"link-reports";q=2;w=3600`)
		public := visitor{d: d, root: d.api.url + "/console"}
		refused := public.post(http.StatusTooManyRequests, "/report", "form=report&link=menu&reason=Typed+with+care")
		contains(t, refused.text, "the reviewers know of it", "Typed with care")
	}, "LINKLEDGER_RATE_LIMITS=on", "LINKLEDGER_LINK_REPORT_LIMIT=2/h")
}
