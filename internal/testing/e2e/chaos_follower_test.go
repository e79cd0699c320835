//go:build linux

package e2e

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"linkledger/internal/testing/testlog"
)

// A follower keeps a copy of links from /changes, as docs/clients.md says to.
type follower struct {
	rig *rig
	// owner is empty for every link.
	owner string
	stop  func()

	mu     sync.Mutex
	copied map[string]link
	cursor string
	// next is the revision that each link's next event must have.
	next              map[string]int
	changes, restarts int
}

type changePage struct {
	Items []struct {
		Code     string
		Revision int
		Link     *link
	}
	Cursor  string
	HasMore bool
}

func startFollower(r *rig, owner string) *follower {
	ctx, cancel := context.WithCancel(r.t.Context())
	var running sync.WaitGroup
	f := &follower{rig: r, owner: owner, copied: map[string]link{}, next: map[string]int{}, stop: func() {
		cancel()
		running.Wait()
	}}
	running.Go(func() {
		for ctx.Err() == nil {
			if hasMore := f.readPage(); !hasMore {
				time.Sleep(8 * tick)
			}
		}
	})
	return f
}

func (f *follower) readPage() (hasMore bool) {
	t := f.rig.t
	url := f.rig.apiLink.URL + "/api/v1/changes?owner=" + f.owner + "&after=" + f.cursor
	got := send(t, http.MethodGet, url, nil, http.Header{"Authorization": {"Bearer " + adminKey}})
	f.mu.Lock()
	defer f.mu.Unlock()
	switch {
	case got.StatusCode == http.StatusOK:
		page := as[changePage](got)
		f.apply(page)
		return page.HasMore
	case got.StatusCode == http.StatusConflict && strings.Contains(got.text, "lost events"):
		clear(f.copied)
		clear(f.next)
		f.cursor = ""
		f.restarts++
	case got.StatusCode != 0 && got.StatusCode != http.StatusServiceUnavailable:
		t.Errorf("/changes answered %d: %s", got.StatusCode, got.text)
	}
	return false
}

func (f *follower) apply(page changePage) {
	for _, change := range page.Items {
		// No link changes hands in this run, so each event comes once, and in order.
		if change.Revision != f.next[change.Code] {
			f.rig.t.Errorf("/changes gave event %d of %s, want %d", change.Revision, change.Code, f.next[change.Code])
		}
		f.next[change.Code] = change.Revision + 1
		delete(f.copied, change.Code)
		if change.Link != nil {
			f.copied[change.Code] = *change.Link
		}
	}
	f.changes += len(page.Items)
	f.cursor = page.Cursor
}

// expectTheServersLinks waits for the copy to equal the server's list, and checks how often it has started again.
func (f *follower) expectTheServersLinks(restarts int) {
	testlog.Eventually(f.rig.t, "the follower of /changes has the server's links", func() bool {
		listed := map[string]link{}
		for _, l := range f.rig.admin.links("limit=1000&owner=" + f.owner) {
			l.Clicks = nil
			listed[l.Code] = l
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		return maps.EqualFunc(f.copied, listed, func(a, b link) bool { return reflect.DeepEqual(a, b) })
	})
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rig.t.Logf("/changes?owner=%s: %d links from %d changes, and %d new starts",
		f.owner, len(f.copied), f.changes, f.restarts)
	if f.restarts != restarts || len(f.copied) == 0 {
		f.rig.t.Errorf("the follower has no links, or did not start again %d times", restarts)
	}
}
