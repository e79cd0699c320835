package e2e

import (
	"bufio"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"linkledger/clickhouse"
	"linkledger/clicks"
	"linkledger/internal/testing/testlog"
)

// flood sends each redirect process some clicks on five links, pipelined, and expects every one to be redirected.
func (d *deployment) flood(each int) {
	d.t.Helper()
	const depth = 100
	var requests string
	for i := range depth {
		const format = "GET /link%d HTTP/1.1\r\nHost: s.example\r\n" +
			"User-Agent: %s\r\nReferer: https://site%d.example/\r\n\r\n"
		requests += fmt.Sprintf(format, i%5, desktop, i%7)
	}
	together(len(d.redirects), func(i int) bool {
		address := strings.TrimPrefix(d.redirects[i].url, "http://")
		conn, err := new(net.Dialer).DialContext(d.t.Context(), "tcp", address)
		if err != nil {
			d.t.Error(err)
			return false
		}
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(5 * time.Minute))
		replies := bufio.NewReader(conn)
		for sent := range each {
			if sent%depth == 0 {
				fmt.Fprint(conn, requests)
			}
			if response, err := http.ReadResponse(replies, nil); err != nil || response.StatusCode != http.StatusFound {
				d.t.Errorf("visit %d got %v, %v", sent, response, err)
				return false
			}
		}
		return true
	})
}

// waiting gives the clicks that are in the stream.
func (d *deployment) waiting() []clicks.Click {
	d.t.Helper()
	var all []clicks.Click
	for _, entry := range d.redis.Client.XRange(d.t.Context(), d.clickStream(), "-", "+").Val() {
		batch, err := clicks.Decode(nil, fmt.Append(nil, entry.Values["payload"]))
		if all = append(all, batch...); err != nil {
			d.t.Fatal(err)
		}
	}
	return all
}

func (d *deployment) redeliver(again []clicks.Click, batchSize int) {
	d.t.Helper()
	for batch := range slices.Chunk(again, batchSize) {
		d.redis.Do("XADD", d.clickStream(), "*", "payload", clicks.Encode(batch))
	}
}

// It does not run in parallel, since it keeps both cores busy.
func TestAHundredThousandClicksCountExactlyOnceThroughCrashesAndRedeliveries(t *testing.T) {
	const total, phase = 100_000, 100_000 / 2 / 5
	d := startStack(t, postgresStore, endlessBudget)
	for i := range 5 {
		d.admin.create(object{"url": lunch, "alias": fmt.Sprint("link", i)})
	}
	d.awaitProjections()
	d.clickhouse.Query("SYSTEM STOP MERGES")
	during := func(fault func()) {
		before := d.redirects[0].metric("clicks_served_total")
		flooded := make(chan struct{})
		go func() { d.flood(phase); close(flooded) }()
		testlog.Eventually(t, "the flood is half over", func() bool {
			return d.redirects[0].metric("clicks_served_total") >= before+phase/2
		})
		fault()
		<-flooded
	}
	during(d.worker.kill)
	again := d.waiting()
	d.redeliver(again, 777)
	d.startWorker()
	during(d.clickhouse.Kill)
	again = append(again, d.waiting()...)
	during(d.clickhouse.Start)
	d.clickhouse.Query("SYSTEM STOP MERGES")
	during(d.worker.kill)
	during(d.startWorker)

	want := total
	for _, p := range d.redirects {
		testlog.Eventually(t, "every click is published or dropped", func() bool {
			return p.metric("clicks_published_total")+p.dropped() == total/2
		})
		want -= int(p.dropped())
	}
	slices.Reverse(again)
	d.redeliver(again, 3001)
	drained := func() bool { return d.redis.Client.XLen(t.Context(), d.clickStream()).Val() == 0 }
	testlog.Eventually(t, "the stream is drained", drained)

	expect := func(query string, want int) {
		t.Helper()
		if got := d.clickhouse.Query(query); got != fmt.Sprint(want) {
			t.Errorf("%s gave %s, want %d", query, got, want)
		}
	}
	rows := d.clickhouse.Query("SELECT count() FROM click_events")
	t.Logf("%d clicks were dropped, and the table holds %s rows", total-want, rows)
	expect(fmt.Sprint("SELECT count() > 1000 + ", want, " FROM click_events"), 1) // The repeats really are there.
	before := d.admin.awaitStats("/stats", want, 0)
	expect("SELECT count() FROM clicks", want)
	expect("SELECT sum(clicks) FROM clicks_daily", want)
	firstLink := as[stats](d.admin.expect(http.StatusOK, "GET /links/link0/stats", nil))
	expect("SELECT count() FROM clicks WHERE code = 'link0'", firstLink.Clicks)

	// What a worker will do a month from now.
	db, err := clickhouse.Open(d.clickhouse.URL)
	if err == nil {
		err = errors.Join(db.RollUp(t.Context(), time.Now().Add(24*time.Hour).Truncate(24*time.Hour)), db.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	d.redeliver(again[:500], 99)
	testlog.Eventually(t, "the stream is drained", drained)
	expect("SELECT count() FROM click_events", 0)
	expect("SELECT sum(clicks) FROM clicks_daily", want)
	after := d.admin.awaitStats("/stats", want, 0)
	summary := func(s stats) string { return fmt.Sprint(s.ByDay, s.ByReferrer, s.TopLinks) }
	if summary(after) != summary(before) || len(after.UTCDays) == 0 {
		t.Errorf("before the raw rows expired: %+v\nafter: %+v", before, after)
	}
}

func (p *process) dropped() float64 {
	p.t.Helper()
	bufferFull := p.metric(`clicks_dropped_total{reason="buffer_full"}`)
	streamFull := p.metric(`clicks_dropped_total{reason="stream_full"}`)
	return bufferFull + streamFull
}
