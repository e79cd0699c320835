package e2e

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"linkledger/internal/testing/services"
)

// throughEdge gives the deployment as visitors see it through a cache, whose answers may be cacheable.
func (d *deployment) throughEdge(edge *services.Varnish) *deployment {
	edge.Start(d.api.url)
	return &deployment{machine: d.machine, redirects: []*process{{t: d.t, url: edge.URL}}}
}

func TestAnEdgeCacheAnswersRepeatsAndIsPurgedOfEverySpelling(t *testing.T) {
	t.Parallel()
	varnish := services.NewVarnish(t)
	d := embedded(t, endlessBudget, "LINKLEDGER_EDGE_MAX_AGE=1h", "LINKLEDGER_EDGE_PURGE_URL="+varnish.URL)
	edge, spellings := d.throughEdge(varnish), []string{"/menu", "/menu?fbclid=1", "/menu."}
	d.admin.create(object{"url": lunch, "alias": "menu"})
	for range 3 {
		for _, path := range spellings {
			edge.awaitVisit(path, http.StatusFound, lunch)
		}
	}
	if served := d.api.metric("clicks_served_total"); served != 3 {
		t.Errorf("%v of 9 visits reached the process, want one for each spelling", served)
	}
	d.block("menu")
	for _, path := range spellings {
		edge.awaitVisit(path, http.StatusUnavailableForLegalReasons, "")
	}

	for limit, expiry := range map[int]any{3600: nil, 600: time.Now().Add(10 * time.Minute)} {
		code := d.admin.create(object{"url": lunch, "expiresAt": expiry}).Code
		caching := get(t, d.api.url+"/"+code).Header.Get("Cache-Control")
		var seconds int
		_, err := fmt.Sscanf(caching, "public, max-age=0, s-maxage=%d,", &seconds)
		if err != nil || seconds >= limit || seconds < limit/2 {
			t.Errorf("Cache-Control is %q, with %d seconds left", caching, limit)
		}
	}
}

func TestWithNoPurgeAnEdgeCacheStillStopsWithinTheBudget(t *testing.T) {
	t.Parallel()
	const edgeBudget = 4 * time.Second
	d := embedded(t, "LINKLEDGER_TAKEDOWN_BUDGET=4s", "LINKLEDGER_EDGE_MAX_AGE=4s")
	edge := d.throughEdge(services.NewVarnish(t))
	d.admin.create(object{"url": lunch, "alias": "menu"})
	edge.awaitVisit("/menu", http.StatusFound, lunch)
	time.Sleep(time.Until(d.block("menu").Add(edgeBudget)))
	edge.visit("/menu", http.StatusUnavailableForLegalReasons, "")
}

func TestAnEdgeCacheKeepsShortDomainsApartAndIsPurgedOfEach(t *testing.T) {
	t.Parallel()
	varnish := services.NewVarnish(t)
	d := embedded(t, endlessBudget, "LINKLEDGER_EDGE_MAX_AGE=1h", "LINKLEDGER_EDGE_PURGE_URL="+varnish.URL)
	edge := d.throughEdge(varnish)
	d.addBolt()
	d.admin.create(object{"url": lunch, "alias": "sale"})
	d.admin.create(object{"url": dinner, "alias": "sale", "shortDomain": "bolt"})
	atDefault, atBolt := visitRequest{path: "/sale"}, visitRequest{host: boltHost, path: "/sale"}
	for range 2 {
		edge.awaitAnswer(atDefault, http.StatusFound, lunch)
		edge.expectVisit(atBolt, http.StatusFound, dinner)
	}
	d.block("bolt~sale")
	edge.awaitAnswer(atBolt, http.StatusUnavailableForLegalReasons, "")
	edge.expectVisit(atDefault, http.StatusFound, lunch)
}
