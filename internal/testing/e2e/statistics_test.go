package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"linkledger/clickhouse"
	"linkledger/clicks"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/internal/testing/testlog"
	"linkledger/wire"
)

const iPhoneAgent = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " +
	"Version/17.4 Mobile/15E148 Safari/604.1"

// sendKnownMix has three people and some programs visit, by turns through each redirect process.
func (d *deployment) sendKnownMix() {
	d.admin.create(object{
		"url": lunch + "?utm_campaign=spring", "alias": "menu", "tags": []string{"food"},
		"targets": []object{{"when": object{"os": "ios"}, "url": dinner}},
	})
	d.admin.create(object{"url": lunch, "alias": "zoo"})
	d.admin.create(object{"url": lunch, "alias": "scam"})
	d.block("scam")
	d.admin.create(object{"url": lunch, "alias": "off"})
	d.admin.ok("POST /links/off/disable", nil)
	d.visit("/off+", http.StatusGone, "")

	swede := []string{"X-Forwarded-For", "198.51.100.1", "CF-IPCountry", "SE", "Referer", "https://news.example/a"}
	neighbour := []string{"X-Forwarded-For", "198.51.100.2", "CF-IPCountry", "SE"}
	german := []string{"X-Forwarded-For", "198.51.100.3", "CF-IPCountry", "DE", "User-Agent", iPhoneAgent}
	crawler := []string{"User-Agent", "Slackbot-LinkExpanding 1.0"}
	sent := 0
	for _, visit := range []struct {
		times   int
		request string
		headers []string
	}{
		{4, "GET /menu", swede},
		{1, "GET /menu", neighbour},
		{2, "GET /menu", german},
		{3, "GET /zoo", swede},
		{2, "GET /menu", crawler},
		{3, "GET /menu", append([]string{"Sec-Purpose", "prefetch"}, neighbour...)},
		{2, "HEAD /menu", swede},
		{14, "GET /scam", german},
		{2, "GET /scam", crawler},
		{1, "HEAD /scam", german},
		{5, "GET /off", swede},
	} {
		method, path, _ := strings.Cut(visit.request, " ")
		for range visit.times {
			d.redirects[sent%len(d.redirects)].click(method, path, visit.headers...)
			sent++
		}
	}
}

// knownFigures are what each route must give for that mix.
var knownFigures = map[string]string{
	"/stats?interval=hour": "10 clicks, 10 by day, 10 by hour, 5 bots, 4 visitors; " +
		"[{news.example 7} { 3}] [{SE 8} {DE 2}] [{desktop 8} {mobile 2}] [{Chrome 8} {Safari 2}] " +
		"[{Windows 8} {iOS 2}] [{food 7}] [{spring 7}] [{0 8} {1 2}] [{menu 7} {zoo 3}] " +
		"refused [{blocked 14} {disabled 5}]",
	"/stats?interval=hour&country=DE": "2 clicks, 2 by day, 2 by hour, 0 bots, 1 visitors; " +
		"[{ 2}] [{DE 2}] [{mobile 2}] [{Safari 2}] [{iOS 2}] [{food 2}] [{spring 2}] [{1 2}] [{menu 2}] " +
		"refused [{blocked 14}]",
	"/stats?tag=food&device=desktop": "5 clicks, 5 by day, 0 by hour, 0 bots, 2 visitors; " +
		"[{news.example 4} { 1}] [{SE 5}] [{desktop 5}] [{Chrome 5}] [{Windows 5}] [{food 5}] [{spring 5}] " +
		"[{0 5}] [{menu 5}] refused []",
	"/links/scam/stats": "0 clicks, 0 by day, 0 by hour, 0 bots, 0 visitors; [] [] [] [] [] [] [] [] [] " +
		"refused [{blocked 14}]",
}

func figuresText(s wire.Stats) string {
	sum := func(shares []wire.Share) (total int64) {
		for _, share := range shares {
			total += share.Clicks
		}
		return total
	}
	return fmt.Sprintf("%d clicks, %d by day, %d by hour, %d bots, %d visitors; %v %v %v %v %v %v %v %v %v refused %v",
		s.Clicks, sum(s.ByDay), sum(s.ByHour), s.BotClicks, s.Visitors, s.ByReferrer, s.ByCountry, s.ByDevice,
		s.ByBrowser, s.ByOS, s.ByTag, s.ByCampaign, s.ByTarget, s.TopLinks, s.Refused)
}

func (d *deployment) expectKnownFigures(step string) {
	d.t.Helper()
	const whole = "/stats?interval=hour"
	testlog.Eventually(d.t, step+", the figures are whole", func() bool {
		return figuresText(as[wire.Stats](d.admin.call("GET "+whole, nil))) == knownFigures[whole]
	})
	for route, want := range knownFigures {
		if got := figuresText(as[wire.Stats](d.admin.expect(http.StatusOK, "GET "+route, nil))); got != want {
			d.t.Errorf("%s, %s gave\n%s\nwant\n%s", step, route, got, want)
		}
	}
	printed := decode[wire.Stats](d.t,
		d.run("stats", "--interval=hour", "--country=de", "--json", "--server", d.api.url))
	if got := figuresText(printed); got != knownFigures[whole+"&country=DE"] {
		d.t.Errorf("%s, the command line gave %s", step, got)
	}
	if d.stack == nil {
		return
	}
	const fromViews = `SELECT (SELECT (sum(clicks), sum(bot_clicks), sumIf(clicks, target = 1)) FROM clicks_daily),
		(SELECT sum(visitors) FROM visitors_daily),
		(SELECT sum(visits) FROM refused_visits_daily WHERE status = 'blocked')`
	if got := d.clickhouse.Query(fromViews); got != "(10,5,2)\t4\t14" {
		d.t.Errorf("%s, the views gave %s", step, got)
	}
}

// awayFromMidnight waits if a UTC day is about to end, since a visitor counts again on the next.
func awayFromMidnight() (nextMidnight time.Time) {
	const day = 24 * time.Hour
	if left := time.Until(time.Now().Truncate(day).Add(day)); left < 2*time.Minute {
		time.Sleep(left)
	}
	return time.Now().Truncate(day).Add(day)
}

func (d *deployment) expectSingleClicks(want int) {
	d.t.Helper()
	if got := strings.Count(d.run("stats", "--clicks", "--server", d.api.url), "\n") - 1; got != want {
		d.t.Errorf("there are %d single clicks, want %d", got, want)
	}
}

func TestAKnownMixHasItsFiguresOnSQLiteThroughRedeliveryAndARollUp(t *testing.T) {
	t.Parallel()
	d := embedded(t, "LINKLEDGER_TRUSTED_PROXIES=127.0.0.1")
	midnight := awayFromMidnight()
	d.sendKnownMix()
	d.expectKnownFigures("at first")
	withStore := func(change func(*sqliteclicks.Store) error) {
		d.api.stop()
		store, err := sqliteclicks.Open(t.Context(), filepath.Join(d.dir, "linkledger-data", "clicks.db"))
		if err == nil {
			err = errors.Join(change(store), store.Close())
		}
		if err != nil {
			t.Fatal(err)
		}
		d.startAPI()
	}
	withStore(func(store *sqliteclicks.Store) error {
		var again []clicks.Click
		keep := func(click clicks.Click) error {
			again = append(again, click)
			return nil
		}
		err := store.Export(t.Context(), func(time.Time) error { return nil }, nil, keep)
		_, addErr := store.Add(t.Context(), again)
		return errors.Join(err, addErr)
	})
	d.expectKnownFigures("after a redelivery")
	d.expectSingleClicks(15)
	withStore(func(store *sqliteclicks.Store) error { return store.RollUp(t.Context(), midnight) })
	d.expectKnownFigures("after a roll-up")
	d.expectSingleClicks(0)
}

func TestAKnownMixHasItsFiguresOnClickHouseThroughRedeliveryAndARollUp(t *testing.T) {
	t.Parallel()
	d := startStack(t, postgresStore, "LINKLEDGER_TRUSTED_PROXIES=127.0.0.1")
	midnight := awayFromMidnight()
	d.awaitProjections()
	d.clickhouse.Query("SYSTEM STOP MERGES")
	d.worker.kill()
	d.sendKnownMix()
	testlog.Eventually(t, "every visit waits in the stream", func() bool { return len(d.waiting()) == 15+21 })
	d.redeliver(d.waiting(), 7)
	d.startWorker()
	testlog.Eventually(t, "the stream is drained", func() bool {
		return d.redis.Client.XLen(t.Context(), d.clickStream()).Val() == 0
	})
	d.expectKnownFigures("after a redelivery")
	d.expectSingleClicks(15)
	const singles = `SELECT (SELECT (count(), uniqExact(visitor)) FROM clicks WHERE NOT bot),
		(SELECT count() FROM refused_visits WHERE status = 'blocked' AND NOT bot), (SELECT count() FROM click_events)`
	if got := d.clickhouse.Query(singles); got != "(10,4)\t14\t72" {
		t.Errorf("the views of single visits, and the rows behind them, gave %s", got)
	}

	db, err := clickhouse.Open(d.clickhouse.URL)
	if err == nil {
		err = errors.Join(db.RollUp(t.Context(), midnight), db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	d.expectKnownFigures("after a roll-up")
	d.expectSingleClicks(0)
}
