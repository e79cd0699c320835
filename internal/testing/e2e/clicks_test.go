package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/internal/testing/testlog"
)

const desktop = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) " +
	"AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36"

type stats struct {
	Clicks, BotClicks                                int
	TimeZone                                         string
	UTCDays                                          []string
	ByDay, ByReferrer, ByCountry, ByDevice, TopLinks []struct {
		Key    string
		Clicks int
	}
}

// awaitStats waits until a stats route has counted some clicks and bots, and expects no more than that.
func (c client) awaitStats(path string, people, bots int) stats {
	c.d.t.Helper()
	var got stats
	testlog.Eventually(c.d.t, fmt.Sprint(path, " has ", people, " clicks"), func() bool {
		got = as[stats](c.call("GET "+path, nil))
		return got.Clicks >= people && got.BotClicks >= bots
	})
	if got.Clicks != people || got.BotClicks != bots {
		c.d.t.Errorf("%s has %d clicks and %d bots, want %d and %d", path, got.Clicks, got.BotClicks, people, bots)
	}
	return got
}

// click visits from a desktop browser. Pairs of header names and values may follow.
func (p *process) click(method, path string, headers ...string) int {
	p.t.Helper()
	header := http.Header{"User-Agent": {desktop}}
	for i := 0; i < len(headers); i += 2 {
		header.Set(headers[i], headers[i+1])
	}
	return send(p.t, method, p.url+path, nil, header).StatusCode
}

func TestWhatIsAClick(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		shop, p := d.account("Shop", "owner"), d.redirects[0]
		shop.create(object{"url": lunch, "alias": "off"})
		shop.ok("POST /links/off/disable", nil)
		shop.create(object{"url": lunch, "alias": "menu"})
		d.admin.create(object{"url": lunch, "alias": "other"})
		longReferrer := "https://News.example/private" + strings.Repeat("a", 3000)
		statuses := []int{
			p.click("HEAD", "/menu"),
			p.click("HEAD", "/menu"),
			p.click("HEAD", "/menu"),
			p.click("GET", "/menu+"),
			p.click("GET", "/off"),
			p.click("GET", "/none"),
			p.click("GET", "/other"),
			p.click("GET", "/menu"),
			p.click("GET", "/menu", "User-Agent", "Slackbot-LinkExpanding 1.0"),
			p.click("GET", "/menu", "Referer", longReferrer, "CF-IPCountry", "se", "X-Forwarded-For", "198.51.100.7"),
		}
		if got := fmt.Sprint(statuses); got != "[302 302 302 200 410 404 302 302 302 302]" {
			t.Errorf("the statuses are %s", got)
		}
		got := shop.awaitStats("/links/menu/stats?tz=Asia/Tokyo", 2, 1)
		breakdown := fmt.Sprint(got.TimeZone, got.ByReferrer, got.ByCountry, got.ByDevice)
		if breakdown != "Asia/Tokyo[{ 1} {news.example 1}] [{ 1} {SE 1}] [{desktop 2}]" {
			t.Errorf("the stats are %s", breakdown)
		}
		own, everyone := shop.awaitStats("/stats", 2, 1), d.account("Analyst", "analyst").awaitStats("/stats", 3, 1)
		if text := fmt.Sprint(own.TopLinks, everyone.TopLinks); text != "[{menu 2}] [{menu 2} {other 1}]" {
			t.Errorf("the top links are %s", text)
		}
		listed := shop.links("")
		if *listed[0].Clicks != 2 || *listed[1].Clicks != 0 ||
			d.account("Desk", "reviewer").links("")[0].Clicks != nil {
			t.Errorf("the list has %d and %d clicks, or a reviewer sees them", *listed[0].Clicks, *listed[1].Clicks)
		}
		contains(t, d.run("stats", "menu", "--server", d.api.url), "Clicks", "news.example", "desktop", "Windows")
		served := p.metric("clicks_served_total")
		dropped := p.metric(`clicks_dropped_total{reason="buffer_full"}`)
		if served != 4 || dropped != 0 {
			t.Errorf("%v clicks were served and %v dropped", served, dropped)
		}

		var stored string
		if d.stack != nil {
			stored = d.clickhouse.Query("SELECT * FROM click_events")
		} else {
			p.stop()
			file, _ := os.ReadFile(filepath.Join(d.dir, "linkledger-data", "clicks.db"))
			stored = string(file)
		}
		contains(t, stored, "news.example")
		lacks(t, stored, "198.51", "127.0.0.1", "Mozilla", "private")
	}, "LINKLEDGER_TRUSTED_PROXIES=127.0.0.1")
}

func TestShutdownFlushesClicksAndAnUntrustedPeerCannotStateACountry(t *testing.T) {
	onEachProfile(t, func(t *testing.T, d *deployment) {
		d.admin.create(object{"url": lunch, "alias": "menu"})
		for range 20 {
			d.redirects[0].click("GET", "/menu", "CF-IPCountry", "SE")
		}
		if d.redirects[0].stop(); d.stack == nil {
			d.startAPI()
		}
		if got := d.admin.awaitStats("/links/menu/stats", 20, 0); fmt.Sprint(got.ByCountry) != "[{ 20}]" {
			t.Errorf("the countries are %v", got.ByCountry)
		}
	})
}

func TestWithClickHouseAndThenRedisDownRedirectsAndListsGoOnAndNoClickIsLost(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	d.cached("menu")
	d.admin.awaitStats("/links/menu/stats", 0, 2)
	d.clickhouse.Kill()
	d.redirects[0].click("GET", "/menu")
	contains(t, d.admin.expect(http.StatusServiceUnavailable, "GET /links/menu/stats", nil).text, "clicks-unavailable")
	if listed := d.admin.links(""); len(listed) != 1 || listed[0].Clicks != nil {
		t.Errorf("the list is %+v", listed)
	}
	testlog.Eventually(t, "the lag shows", func() bool {
		return d.worker.metric(`click_lag_seconds{stage="stream"}`) > 0
	})
	d.redis.Signal(syscall.SIGSTOP)
	if status := d.redirects[1].click("GET", "/menu"); status != http.StatusFound {
		t.Errorf("a visit answered %d", status)
	}
	time.Sleep(time.Second)
	d.redis.Signal(syscall.SIGCONT)
	d.clickhouse.Start()
	d.admin.awaitStats("/links/menu/stats", 2, 2)
}

func TestThePoisonQueueAndTheEvictionWarning(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore)
	lacks(t, d.worker.text(), "eviction")
	d.redis.Do("ACL", "SETUSER", "linkledger", "+info")
	d.redis.Do("CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
	contains(t, d.startRedirect().text(), "eviction policy could remove the click stream")

	d.admin.create(object{"url": lunch, "alias": "menu"})
	stream := d.clickStream()
	d.redis.Do("XADD", stream, "*", "payload", "nonsense")
	testlog.Eventually(t, "it is listed", func() bool { return strings.Contains(d.run("poison", "list"), "nonsense") })
	// As if a newer release had written it, and the workers have since been upgraded.
	d.redis.Do("XADD", strings.Replace(stream, "clicks", "poison", 1), "*", "reason", "too new", "payload",
		clicks.Encode([]clicks.Click{{ID: uuid.New(), Code: "menu", Time: time.Now()}}))
	d.run("poison", "replay")
	d.admin.awaitStats("/links/menu/stats", 1, 0)
	type poisoned struct {
		ID      string
		Payload []byte
	}
	var left page[poisoned]
	testlog.Eventually(t, "the bad one is back", func() bool {
		left = decode[page[poisoned]](t, d.run("poison", "--json"))
		return len(left.Items) > 0
	})
	d.run("poison", "discard", left.Items[0].ID)
	if string(left.Items[0].Payload) != "nonsense" || d.run("poison", "list") != "" {
		t.Errorf("the queue held %+v", left)
	}
}

// clickStream gives the stream's key in Redis.
func (d *deployment) clickStream() string {
	d.t.Helper()
	testlog.Eventually(d.t, "the stream exists", func() bool { return len(d.redis.Keys("*:clicks")) == 1 })
	return d.redis.Keys("*:clicks")[0]
}

func TestSplitRolesRunWithoutClickHouseWhenClicksAreOff(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore, "LINKLEDGER_CLICKHOUSE=", "LINKLEDGER_CLICKS=off")
	d.visit("/"+d.admin.create(object{"url": lunch}).Code, http.StatusFound, lunch)
	contains(t, d.admin.expect(http.StatusNotFound, "GET /stats", nil).text, "--clicks=off")
	if len(d.admin.links("")) != 1 || d.redirects[0].metric("clicks_served_total") != -1 {
		t.Error("the list fails, or clicks are recorded")
	}
}
