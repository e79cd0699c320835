//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

const (
	// What the service must keep to, whatever one owner does.
	slowestBlock = time.Second
	mostMemoryMB = 400

	abuseTime    = 20 * time.Second
	longHistory  = 10_000
	sweptLinks   = 20_000
	largestLinks = 1000
)

// It does not run in parallel, since its floods would starve other tests.
func TestChaosWithAHostileOwner(t *testing.T) {
	if testing.Short() {
		t.Skip("takes a minute, which -short leaves out")
	}
	t.Run("embedded", func(t *testing.T) {
		d := newDeployment(t, nil)
		d.api = d.serveWith(binary)
		d.contract = loadContract(t, d.api.url)
		d.admin = client{d: d, key: adminKey}
		d.withstandHostileOwner()
	})
	t.Run("postgres", func(t *testing.T) {
		// The usual proxy runs in this process, which is too busy here to carry the server's appends.
		direct := func(t testing.TB) eventStore { return eventStore{url: services.Postgres(t)} }
		startStack(t, direct).withstandHostileOwner("--roles=api,redirect")
	})
}

func (d *deployment) withstandHostileOwner(flags ...string) {
	owner := d.account("Hostile", "owner")
	honest := honestWork{d: d, owner: d.account("Honest", "owner"), reviewer: d.account("Reviewer", "reviewer")}
	hoard(owner)
	d.api.stop()
	d.machine = d.with("LINKLEDGER_RATE_LIMITS=on")
	d.api = d.serveWith(d.withFewDescriptors(), flags...)
	d.admin.current("/links?limit=1")

	hostile := startAbuse(d, owner)
	defer hostile.stop()
	largeSweep := honest.sweep("hoard.example")
	for began := time.Now(); time.Since(began) < abuseTime || !hostile.hasDoneEverything(); {
		if d.t.Failed() || time.Since(began) > 10*abuseTime {
			d.t.Fatalf("after %s, the hostile owner has got %s", time.Since(began), hostile)
		}
		honest.createVisitAndBlock()
		if len(honest.blocks) == 5 {
			honest.expectASmallSweepToGetItsTurn()
		}
		time.Sleep(100 * time.Millisecond)
	}
	honest.block("edited")
	hostile.stop()

	slowest, peak := slices.Max(honest.blocks), d.api.peakMemoryMB()
	slices.Sort(honest.blocks)
	d.t.Logf("%d blocks took %s at the median and %s at most; the process peaked at %d MB; the hostile owner got %s",
		len(honest.blocks), honest.blocks[len(honest.blocks)/2], slowest, peak, hostile)
	if slowest > slowestBlock || peak > mostMemoryMB {
		d.t.Errorf("a block took %s and the process %d MB; the limits are %s and %d MB",
			slowest, peak, slowestBlock, mostMemoryMB)
	}
	honest.awaitSweep(largeSweep)
	d.admin.current("/links?limit=1") // No projection has halted.
	lacks(d.t, get(d.t, d.api.url+"/"+forgedCode).text, forgedOrder)
}

// hoard gives an owner what would take days to gather under the default limits.
func hoard(owner client) {
	owner.create(object{"url": lunch, "alias": "edited"})
	for i := range longHistory / 2 {
		// Each of these edits is two events.
		owner.ok("PATCH /links/edited", object{"url": fmt.Sprint(lunch, i), "title": fmt.Sprint(i)})
	}
	for range sweptLinks / 1000 {
		links := slices.Repeat([]object{{"url": "https://hoard.example/"}}, 1000)
		owner.expect(http.StatusOK, "POST /bulk/links", object{"links": links})
	}
	largest := object{"url": lunch + strings.Repeat("a", 8000), "title": strings.Repeat("é", 512)}
	owner.expect(http.StatusOK, "POST /bulk/links", object{"links": slices.Repeat([]object{largest}, largestLinks)})
}

// withFewDescriptors gives a program that runs ours with the limit on open files that many systems have.
func (m machine) withFewDescriptors() string {
	path := filepath.Join(m.dir, "with-few-descriptors")
	script := fmt.Sprintf("#!/bin/sh\nulimit -n 1024 && exec '%s' \"$@\"\n", binary)
	noError(m.t, os.WriteFile(path, []byte(script), 0o700))
	return path
}

func (p *process) peakMemoryMB() int {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	noError(p.t, err)
	kilobytes, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]))
	noError(p.t, err)
	return kilobytes * 1024 / 1e6
}

// honestWork is what others do meanwhile, from the hostile owner's address. Each request has a new connection.
type honestWork struct {
	d               *deployment
	owner, reviewer client
	// blocks has how long each took, from its sending until a visit got 451.
	blocks []time.Duration
}

func (h *honestWork) post(by client, status int, path string, body object) answer {
	h.d.t.Helper()
	return by.expect(status, "POST "+path, body, "Connection", "close")
}

func (h *honestWork) expectVisit(code string, status int) {
	h.d.t.Helper()
	got := send(h.d.t, http.MethodGet, h.d.api.url+"/"+code, nil, http.Header{"Connection": {"close"}})
	if got.StatusCode != status {
		h.d.t.Errorf("a visit to /%s answered %d, want %d: %.200s", code, got.StatusCode, status, got.text)
	}
}

func (h *honestWork) createVisitAndBlock() {
	code := as[link](h.post(h.owner, http.StatusCreated, "/links", object{"url": lunch})).Code
	h.expectVisit(code, http.StatusFound)
	h.block(code)
}

func (h *honestWork) block(code string) {
	began := time.Now()
	h.post(h.reviewer, http.StatusOK, "/links/"+code+"/block", object{"reason": "phishing"})
	h.expectVisit(code, http.StatusUnavailableForLegalReasons)
	h.blocks = append(h.blocks, time.Since(began))
}

func (h *honestWork) sweep(domain string) (id string) {
	started := h.post(h.reviewer, http.StatusCreated, "/sweeps", object{"domain": domain, "reason": "phishing"})
	return as[struct{ ID string }](started).ID
}

func (h *honestWork) awaitSweep(id string) {
	testlog.Eventually(h.d.t, "the sweep has finished", func() bool {
		got := h.reviewer.expect(http.StatusOK, "GET /sweeps/"+id, nil, "Connection", "close")
		return as[struct{ Status string }](got).Status == "finished"
	})
}

func (h *honestWork) expectASmallSweepToGetItsTurn() {
	h.post(h.owner, http.StatusCreated, "/links", object{"url": "https://small.example/"})
	h.awaitSweep(h.sweep("small.example"))
}
