package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"linkledger/internal/testing/testlog"
)

var limited = []string{
	"LINKLEDGER_RATE_LIMITS=on",
	"LINKLEDGER_TRUSTED_PROXIES=127.0.0.1",
	"LINKLEDGER_TIERS=standard:rate=3/h;small:links=2,aliases=1",
	"LINKLEDGER_MISS_LIMIT=5/h",
	"LINKLEDGER_FAILED_KEY_LIMIT=2/h",
	"LINKLEDGER_REPORT_LIMIT=2/h",
}

func expectLimit(t *testing.T, got answer, policy string) {
	t.Helper()
	if got.StatusCode != http.StatusTooManyRequests || got.Header.Get("Retry-After") == "" ||
		got.Header.Get("RateLimit") == "" ||
		got.Header.Get("RateLimit-Policy") != policy {
		t.Errorf("got %d with %v, want a 429 under %s", got.StatusCode, got.Header, policy)
	}
}

func TestChangesAreLimitedByDefault(t *testing.T) {
	d := embedded(t, "LINKLEDGER_RATE_LIMITS=on")
	shop := d.account("Shop", "owner")
	shop.create(object{"url": lunch, "alias": "menu"})
	for i := range 600 {
		shop.expect(http.StatusOK, "PATCH /links/menu", object{"title": fmt.Sprint(i)})
	}
	expectLimit(t, shop.call("PATCH /links/menu", object{"title": "More"}), `"link-changes";q=600;w=3600`)
	d.admin.expect(http.StatusOK, "POST /links/menu/block", object{"reason": "Phishing"})
}

func TestQuotasAndLimitsByAddress(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop", "owner")
		for range 3 {
			shop.expect(http.StatusCreated, "POST /links", object{"url": lunch}, "Idempotency-Key", "k")
			d.admin.create(object{"url": lunch})
		}
		shop.create(object{"url": lunch, "alias": "menu"})
		shop.create(object{"url": lunch, "alias": "cold"})
		expectLimit(t, shop.call("POST /links", object{"url": lunch}), `"creates";q=3;w=3600`)
		shop.expect(http.StatusCreated, "POST /links", object{"url": lunch}, "Idempotency-Key", "k")

		small := d.account("Small", "owner")
		d.admin.expect(http.StatusOK, "PATCH /accounts/"+small.id, object{"tier": "small"})
		d.admin.current("/accounts")
		small.create(object{"url": lunch, "alias": "one"})
		secondAlias := small.expect(http.StatusForbidden, "POST /links", object{"url": lunch, "alias": "two"})
		contains(t, secondAlias.text, "1 aliases")
		small.create(object{"url": lunch})
		contains(t, small.expect(http.StatusForbidden, "POST /links", object{"url": lunch}).text, "2 links")

		from := func(address string) []string { return []string{"X-Forwarded-For", address} }
		guesser, public := client{d: d, key: "ll_shop_0_guess"}, client{d: d}
		spam := object{"link": "menu", "reason": "spam"}
		for range 2 {
			guesser.expect(http.StatusUnauthorized, "GET /links", nil, from("198.51.100.7")...)
			public.expect(http.StatusCreated, "POST /reports", spam, from("198.51.100.7")...)
		}
		expectLimit(t, guesser.call("GET /links", nil, from("198.51.100.7")...), `"failures";q=2;w=3600`)
		expectLimit(t, public.call("POST /reports", spam, from("198.51.100.7")...), `"reports";q=2;w=3600`)
		d.admin.expect(http.StatusOK, "GET /links", nil, from("198.51.100.7")...)
		guesser.expect(http.StatusUnauthorized, "GET /links", nil, from("198.51.100.8")...)

		p := d.redirects[0]
		for i := range 5 {
			status := p.click("GET", fmt.Sprint("/guess", i), from(fmt.Sprint("2001:db8::", i+1))...)
			if status != http.StatusNotFound {
				t.Errorf("guess %d answered %d", i, status)
			}
		}
		sixthGuess := send(t, "GET", p.url+"/guess", nil, http.Header{"X-Forwarded-For": {"2001:db8::ffff"}})
		expectLimit(t, sixthGuess, `"misses";q=5;w=3600`)
		scanner, other := from("2001:db8::1"), from("2001:db8:0:1::1")
		got := fmt.Sprint(
			p.click("GET", "/cold", scanner...),
			p.click("GET", "/menu", other...),
			p.click("GET", "/menu", scanner...),
			p.click("GET", "/guess", other...),
		)
		if got != "429 302 302 404" {
			t.Errorf("a cold link for the scanner, a link for another, the same for the scanner, "+
				"and a 404 for another: %s", got)
		}
	}, limited...)
}

func TestLimitsAreSharedThroughRedisAndLocalWithoutIt(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore, limited...)
	sixth := func(address string, last *process) int {
		for range 5 {
			d.redirects[0].click("GET", "/guess", "X-Forwarded-For", address)
		}
		return last.click("GET", "/guess", "X-Forwarded-For", address)
	}
	// A call to Redis that a busy machine delays is counted locally, so this may take more than one address.
	tries := 0
	testlog.Eventually(t, "one process refuses for what another has seen", func() bool {
		tries++
		return sixth(fmt.Sprintf("2001:db8:%x::1", tries), d.redirects[1]) == http.StatusTooManyRequests
	})
	d.redis.Kill()
	if status := sixth("198.51.100.7", d.redirects[0]); status != http.StatusTooManyRequests {
		t.Errorf("with Redis down, the sixth miss answered %d", status)
	}
}
