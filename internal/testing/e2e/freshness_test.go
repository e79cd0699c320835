package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"linkledger/internal/testing/testlog"
)

const (
	budget      = 2 * time.Second
	shortBudget = "LINKLEDGER_TAKEDOWN_BUDGET=2s"
	// endlessBudget outlasts any test, so what happens under it is not the budget's doing.
	endlessBudget = "LINKLEDGER_TAKEDOWN_BUDGET=1h"
)

func TestALinkResolvesEverywhereAsSoonAsItsCreateReturns(t *testing.T) {
	onEachStack(t, func(_ *testing.T, d *deployment) {
		for i := range 40 {
			if i == 20 {
				d.store.muteHints()
				d.worker.kill()
			}
			alias := fmt.Sprint("launch", i)
			d.visit("/"+alias, http.StatusNotFound, "")
			d.visit("/"+alias, http.StatusNotFound, "")
			d.admin.create(object{"url": lunch + alias, "alias": alias})
			d.visit("/"+alias, http.StatusFound, lunch+alias)
		}
	}, endlessBudget)
}

// cached makes a link that Redis and every redirect process hold.
func (d *deployment) cached(alias string) {
	d.t.Helper()
	d.admin.create(object{"url": lunch, "alias": alias})
	d.awaitProjections()
	d.awaitVisit("/"+alias, http.StatusFound, lunch)
}

func (d *deployment) block(alias string) time.Time {
	d.t.Helper()
	d.admin.ok("POST /links/"+alias+"/block", object{"reason": "phishing"})
	return time.Now()
}

// expectNoRedirectPastTheBudget keeps visiting a link. A visit that begins a budget after
// since must not be redirected, however slow the machine is; and none may be told 404.
func (d *deployment) expectNoRedirectPastTheBudget(alias string, since time.Time) {
	d.t.Helper()
	together(len(d.redirects), func(i int) bool {
		for late := 0; late < 2; time.Sleep(20 * time.Millisecond) {
			after := time.Since(since)
			status := get(d.t, d.redirects[i].url+"/"+alias).StatusCode
			if after >= budget {
				late++
			}
			if status != http.StatusUnavailableForLegalReasons && status != http.StatusServiceUnavailable &&
				(status != http.StatusFound || after >= budget) {
				d.t.Errorf("process %d answered %d, %v afterwards", i, status, after)
			}
		}
		return true
	})
}

func TestABlockNeedsNeitherTheBudgetNorAWorkerNorAHint(t *testing.T) {
	onEachStack(t, func(_ *testing.T, d *deployment) {
		d.cached("first")
		d.cached("second")
		d.worker.kill()
		d.block("first")
		d.awaitVisit("/first", http.StatusUnavailableForLegalReasons, "")
		d.store.muteHints()
		d.block("second")
		d.awaitVisit("/second", http.StatusUnavailableForLegalReasons, "")

		// Redis still has both as active, and a new process has not seen them change.
		d.startRedirect()
		d.visit("/first", http.StatusUnavailableForLegalReasons, "")
	}, endlessBudget)
}

func TestAProcessThatHearsNothingStopsWithinTheBudget(t *testing.T) {
	onEachStack(t, func(_ *testing.T, d *deployment) {
		_, link := d.startCutOff()
		d.cached("menu")
		d.worker.kill()
		mend := link.DropReplies()
		d.expectNoRedirectPastTheBudget("menu", d.block("menu"))
		mend()
		d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	}, shortBudget)
}

func TestASlowReadThatLandsAfterABlockDoesNotOutliveIt(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		slow, link := d.startCutOff()
		d.admin.create(object{"url": lunch, "alias": "menu"})
		d.awaitProjections()
		d.redis.Do("DEL", d.redis.Keys("*:menu")[0])
		mend := link.DelayReplies(600)
		visited := make(chan answer)
		go func() { visited <- get(t, slow.url+"/menu") }()
		testlog.Eventually(t, "the read has begun", func() bool { return slow.metric("visit_store_reads_total") > 0 })
		time.Sleep(100 * time.Millisecond)
		blocked := d.block("menu")
		<-visited
		d.expectNoRedirectPastTheBudget("menu", blocked)
		mend()
		d.startRedirect()
		d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	}, shortBudget)
}

func TestRedisGoingBackToASnapshotRevivesNoBlockedLink(t *testing.T) {
	onEachStack(t, func(t *testing.T, d *deployment) {
		d.cached("menu")
		d.redis.Do("SAVE")
		blocked := d.block("menu")
		d.awaitProjections()
		d.worker.kill()
		d.redis.Kill()
		d.redis.Start()
		record := func() string { return d.redis.Client.Get(t.Context(), d.redis.Keys("*:menu")[0]).Val() }
		lacks(t, record(), "phishing")

		// This process has only the snapshot to go on.
		onlyRedis, link := d.startCutOff()
		mend := link.Cut()
		others := d.redirects
		d.redirects = []*process{onlyRedis}
		d.expectNoRedirectPastTheBudget("menu", blocked)
		mend()
		d.redirects = others
		d.expectNoRedirectPastTheBudget("menu", blocked)

		d.startWorker()
		d.awaitProjections()
		contains(t, record(), "phishing")
		d.awaitVisit("/menu", http.StatusUnavailableForLegalReasons, "")
	}, shortBudget)
}

// It does not run in parallel: it wants the machine's sockets and cores to itself.
func TestACrowdOnOneColdCodeCostsOneStoreReadPerProcess(t *testing.T) {
	for name, newStore := range eventStores {
		t.Run(name, func(t *testing.T) {
			d := startStack(t, newStore, endlessBudget)
			evicted := d.createEvicted(100)
			for _, p := range d.redirects {
				cold := "/" + d.admin.create(object{"url": lunch}).Code
				statuses := p.crowd(cold, 5000)
				if statuses[http.StatusFound] != 5000 || p.metric("visit_store_reads_total") != 1 {
					t.Errorf("statuses %v, with %v store reads", statuses, p.metric("visit_store_reads_total"))
				}
			}
			if keys := d.redis.Keys("*:links1:*"); len(keys) > 0 {
				t.Errorf("Redis has links that its bookmark does not cover: %v", keys)
			}
			// A process that has just found Redis slow leaves it alone for a while, so not every miss fills it.
			for _, code := range evicted {
				d.visit("/"+code, http.StatusFound, lunch)
				time.Sleep(200 * time.Millisecond)
				if len(d.redis.Keys("*:links1:*")) > 0 {
					return
				}
			}
			t.Error("no miss has put an evicted link back, with no worker")
		})
	}
}

// createEvicted makes links that Redis has had and lost, and leaves no worker running.
func (d *deployment) createEvicted(count int) (codes []string) {
	d.t.Helper()
	for range count {
		codes = append(codes, d.admin.create(object{"url": lunch}).Code)
	}
	d.awaitProjections()
	d.worker.kill()
	for _, key := range d.redis.Keys("*:links1:*") {
		d.redis.Do("DEL", key)
	}
	return codes
}

// crowd makes visits that are truly simultaneous: the process is frozen until all are waiting on their connections.
func (p *process) crowd(path string, size int) map[int]int {
	p.t.Helper()
	conns := make([]*bufio.ReadWriter, size)
	request := func(conn *bufio.ReadWriter, path string) {
		fmt.Fprintf(conn, "GET %s HTTP/1.1\r\nHost: s.example\r\n\r\n", path)
		_ = conn.Flush() // Reading the answer shows a failure.
	}
	status := func(conn *bufio.ReadWriter) int {
		response, err := http.ReadResponse(conn.Reader, nil)
		if err != nil {
			p.t.Fatal(err)
		}
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
		return response.StatusCode
	}
	for i := range conns {
		conn, err := new(net.Dialer).DialContext(p.t.Context(), "tcp", strings.TrimPrefix(p.url, "http://"))
		if err != nil {
			p.t.Fatal(err)
		}
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(2 * time.Minute))
		conns[i] = bufio.NewReadWriter(bufio.NewReader(conn), bufio.NewWriter(conn))
		request(conns[i], "/healthz")
		status(conns[i])
	}
	p.signal(syscall.SIGSTOP)
	for _, conn := range conns {
		request(conn, path)
	}
	p.signal(syscall.SIGCONT)
	statuses := map[int]int{}
	for _, conn := range conns {
		statuses[status(conn)]++
	}
	return statuses
}
