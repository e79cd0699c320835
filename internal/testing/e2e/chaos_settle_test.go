//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"reflect"
	"slices"

	"github.com/redis/go-redis/v9"

	"linkledger/internal/testing/testlog"
)

// expectQuietClicksToBeExact visits a new link once the faults are over. It leaves no click on its way to the store.
func (r *rig) expectQuietClicksToBeExact() {
	const each = 100
	var made sentCommand
	testlog.Eventually(r.t, "a link is made", func() bool {
		command := sentCommand{kind: creating, mark: destination("quiet")}
		made = r.load.send(command, http.MethodPost, "/links", object{"url": destination("quiet")}, "quiet")
		return made.acknowledged()
	})
	for _, n := range r.redirectNodes {
		for range each {
			testlog.Eventually(r.t, "a visit is redirected", func() bool {
				return r.load.visit(n, made.result.Code) == http.StatusFound
			})
		}
	}
	for _, n := range r.redirectNodes {
		testlog.Eventually(r.t, "every click is published", func() bool {
			return n.metric("clicks_published_total")+n.dropped() == n.metric("clicks_served_total")
		})
	}
	if r.stack != nil {
		testlog.Eventually(r.t, "the stream is drained", r.isStreamDrained)
	}
	r.admin.awaitStats("/links/"+made.result.Code+"/stats", each*len(r.redirectNodes), 0)
}

func (r *rig) isStreamDrained() bool {
	var waiting *redis.IntCmd
	if r.ha != nil {
		waiting = r.ha.stream.Client.XLen(r.t.Context(), r.ha.stream.Keys("*:clicks")[0])
	} else {
		waiting = r.redis.Client.XLen(r.t.Context(), r.clickStream())
	}
	return waiting.Err() == nil && waiting.Val() == 0
}

// linksWithClicks lists every link. On a busy machine a list may honestly come without its totals.
func (r *rig) linksWithClicks() (links []link) {
	testlog.Eventually(r.t, "the list has its totals", func() bool {
		links = r.admin.links("limit=1000")
		return !slices.ContainsFunc(links, func(l link) bool { return l.Clicks == nil })
	})
	return links
}

// histories reads each link's events from the log. There are too many to check each against the OpenAPI document.
func (r *rig) histories(links []link) map[string][]event {
	all := map[string][]event{}
	for _, l := range links {
		for cursor, more := "", true; more; more = cursor != "" {
			url := r.api.url + "/api/v1/links/" + l.Code + "/history?cursor=" + cursor
			got := send(r.t, http.MethodGet, url, nil, http.Header{"Authorization": {"Bearer " + adminKey}})
			if got.StatusCode != http.StatusOK {
				r.t.Fatalf("%s is listed, but its history answers %d: %s", l.Code, got.StatusCode, got.text)
			}
			found := as[page[event]](got)
			all[l.Code], cursor = append(all[l.Code], found.Items...), found.NextCursor
		}
	}
	return all
}

// A snapshot is what the read models show, but for links whose expiry a worker may record at any moment.
type snapshot struct {
	links     []link
	linkViews string
}

func (r *rig) snapshot() (s snapshot) {
	s.links = slices.DeleteFunc(r.linksWithClicks(), func(l link) bool { return l.Title == expiringTitle })
	if r.stack != nil {
		r.awaitProjections()
		query := fmt.Sprintf("SELECT * FROM link_versions WHERE title != '%s' ORDER BY code, revision", expiringTitle)
		s.linkViews = r.clickhouse.Query(query)
	}
	return s
}

func (r *rig) expectRebuildsToChangeNothing() {
	before := r.snapshot()
	statuses := decode[page[struct{ Name string }]](r.t, r.run("projections", "status", "--json"))
	for _, projection := range statuses.Items {
		r.run("projections", "rebuild", projection.Name)
	}
	r.reconcile(0, nil)
	after := r.snapshot()
	if !reflect.DeepEqual(before.links, after.links) {
		r.t.Errorf("the list of %d links differs from its rebuild, of %d", len(before.links), len(after.links))
	}
	if before.linkViews != after.linkViews {
		r.t.Error("ClickHouse's link views differ from their rebuild")
	}
}
