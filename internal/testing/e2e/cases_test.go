package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

const (
	lunch  = "https://example.org/lunch"
	dinner = "https://example.org/dinner"
)

func TestDestinations(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		locations := map[string]string{"https://bücher.example/größe": "https://xn--bcher-kva.example/gr%C3%B6%C3%9Fe"}
		for _, unchanged := range []string{
			"https://example.org/find?q=red+kite", "https://example.org/doc?print#part2",
			"https://example.org/annual%20plan.pdf",
			"https://example.org/out?to=https%3A%2F%2Fexample.net%2F%3Fa%3D1%26b%3Dx%2520y%23top",
			"https://example.org/note?text=eggs%0Amilk",
			"https://example.org/#" + strings.Repeat("a", 6000),
		} {
			locations[unchanged] = unchanged
		}
		for url, location := range locations {
			created := d.admin.create(object{"url": url})
			got := d.visit("/"+created.Code, http.StatusFound, location)
			if got.Header.Get("Referrer-Policy") != "no-referrer" || created.URL != location {
				t.Errorf("%.80s is stored as %.80s, and sent with %v", url, created.URL, got.Header)
			}
		}
		head := d.head()
		for url, reason := range map[string]string{
			"https://example.org/#" + strings.Repeat("a", 9000): "the limit is 8192",
			"example.org/menu":                    "missing its scheme",
			"javascript:alert(1)":                 "http or https",
			"https://s.example/x":                 "back to this shortener",
			"http://127.1/":                       "loopback",
			"https://bank.example@other.example/": "credentials",
		} {
			refused := d.admin.expect(http.StatusUnprocessableEntity, "POST /links", object{"url": url})
			contains(t, refused.text, reason, `"field":"url"`)
		}
		if d.head() != head {
			t.Error("a refused create stored something")
		}
	})
}

func TestShortLinks(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		if menu := d.admin.create(object{"url": lunch, "alias": "menu"}); menu.ShortURL != baseURL+"/menu" {
			t.Errorf("the short URL is %s", menu.ShortURL)
		}
		for _, path := range []string{"/menu", "/menu/", "/menu.", "/menu)", "/menu%29.", "/menu?fbclid=1"} {
			d.visit(path, http.StatusFound, lunch)
		}
		got := send(t, http.MethodHead, d.redirects[0].url+"/menu", nil, http.Header{"Host": {"other.example"}})
		if got.Header.Get("Location") != lunch {
			t.Errorf("a HEAD under another host answered %d", got.StatusCode)
		}

		head := d.head()
		for _, alias := range []string{".", "..", "/", "api", "Admin"} {
			body := object{"url": lunch, "alias": alias}
			contains(t, d.admin.expect(http.StatusUnprocessableEntity, "POST /links", body).text, `"field":"alias"`)
		}
		if d.head() != head {
			t.Error("a refused alias stored something")
		}

		d.visit("/SpringFair", http.StatusNotFound, "")
		d.admin.create(object{"url": lunch, "alias": "SpringFair"})
		d.visit("/SpringFair", http.StatusFound, lunch)
		for _, path := range []string{"/springfair", "/menu-", "/menu/more", "//menu", "/favicon.ico"} {
			contains(t, d.visit(path, http.StatusNotFound, "").text, "no such link")
		}

		d.admin.ok("PATCH /links/menu", object{"url": dinner})
		d.visitChanged("/menu", http.StatusFound, dinner)
		d.admin.ok("POST /links/menu/block", object{"reason": "phishing"})
		d.visitChanged("/menu", http.StatusUnavailableForLegalReasons, "")
	})
}

// expireSoon sets an expiry two seconds ahead, and gives it. On a busy machine that can be past on arrival.
func (c client) expireSoon(code string) time.Time {
	c.d.t.Helper()
	var expiry time.Time
	testlog.Eventually(c.d.t, "the expiry is set", func() bool {
		expiry = time.Now().Add(2 * time.Second)
		return c.call("PATCH /links/"+code, object{"expiresAt": expiry}).StatusCode == http.StatusOK
	})
	return expiry
}

func TestExpiry(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop := d.account("Shop", "owner")
		tomorrow := time.Now().Add(24 * time.Hour).Truncate(time.Second)
		shop.create(object{"url": lunch, "alias": "offer", "expiresAt": tomorrow})
		if edited := shop.ok("PATCH /links/offer", object{"title": "Offer"}); !edited.ExpiresAt.Equal(tomorrow) {
			t.Errorf("changing the title made the expiry %v", edited.ExpiresAt)
		}
		edited := shop.ok("PATCH /links/offer", object{"expiresAt": nil})
		if !edited.ExpiresAt.IsZero() || edited.Title != "Offer" {
			t.Errorf("clearing the expiry left %+v", edited)
		}

		d.visit("/offer", http.StatusFound, lunch)
		time.Sleep(time.Until(shop.expireSoon("offer").Add(time.Second)))
		contains(t, d.visit("/offer", http.StatusGone, "").text, "expired")
		offer := shop.ok("GET /links/offer", nil)
		if offer.Status != "expired" || offer.URL != lunch || len(shop.links("status=expired")) != 1 {
			t.Errorf("its owner reads %+v", offer)
		}
		d.account("Rival", "owner").expect(http.StatusConflict, "POST /links", object{"url": dinner, "alias": "offer"})

		shop.ok("PATCH /links/offer", object{"expiresAt": tomorrow})
		d.visitChanged("/offer", http.StatusFound, lunch)
		const want = "LinkCreated LinkDescribed LinkExpiryChanged LinkExpiryChanged LinkExpired LinkExpiryChanged"
		if got := typesOf(shop.history("offer")); got != want {
			t.Errorf("the history is %s", got)
		}
	})
}

func TestRaces(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		statuses := map[int]int{}
		claim := func(int) answer { return d.admin.call("POST /links", object{"url": lunch, "alias": "launch"}) }
		for _, got := range together(20, claim) {
			if statuses[got.StatusCode]++; got.StatusCode == http.StatusConflict {
				contains(t, got.text, `"suggestions":["launch-2","launch-3","launch-4"]`)
			}
		}
		if statuses[http.StatusCreated] != 1 || statuses[http.StatusConflict] != 19 ||
			typesOf(d.admin.history("launch")) != "LinkCreated" {
			t.Errorf("one alias: statuses %v, history %s", statuses, typesOf(d.admin.history("launch")))
		}

		twins := together(20, func(int) string {
			body := object{"url": dinner}
			return d.admin.expect(http.StatusCreated, "POST /links", body, "Idempotency-Key", "order-1").text
		})
		if made := d.admin.links("q=dinner"); len(made) != 1 || len(distinct(twins)) != 1 {
			t.Errorf("one key: %d links, and the answers %v", len(made), distinct(twins))
		}

		codes := together(100, func(int) string {
			return d.admin.create(object{"url": lunch, "tags": []string{"new"}}).Code
		})
		if listed := d.admin.links("tag=new&limit=30"); len(distinct(codes)) != 100 || len(listed) != 100 {
			t.Errorf("no alias: %d distinct codes, %d listed", len(distinct(codes)), len(listed))
		}
	})
}

func distinct(texts []string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		set[text] = true
	}
	return set
}
