package server

import (
	"net/http"
	"runtime"
	"strings"
	"testing"
)

func liveBytes() int64 {
	// The second collection empties the pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// sendGrowingHeaders visits a hundred times, each time with a long line one place further down, and then extra.
func (c client) sendGrowingHeaders(extra string) {
	c.t.Helper()
	for lines := range 100 {
		c.send(get("/menu", strings.Repeat("a:\r\n", lines)+"b:"+strings.Repeat("x", 3500)+"\r\n"+extra))
		c.expect(http.StatusFound)
	}
}

// expectSmallConnections fails if connections that were each used so hold much memory while they stay open.
func (r *rig) expectSmallConnections(use func(client)) {
	r.t.Helper()
	const connections, mostBytesEach = 20, 60_000
	before := liveBytes()
	var open []client
	for range connections {
		c := r.connect()
		use(c)
		open = append(open, c)
	}
	r.seen, r.kept = nil, nil
	if each := (liveBytes() - before) / connections; each > mostBytesEach {
		r.t.Errorf("each connection holds %d bytes", each)
	}
	runtime.KeepAlive(open)
}

func TestNoSeriesOfHeadersMakesAConnectionLarge(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		r.expectSmallConnections(func(c client) { c.sendGrowingHeaders("") })
		if _, engines := r.notes(); strings.Contains(engines, "n") {
			t.Error("net/http answered, so nothing is shown")
		}
	})
}

func TestNorDoHeadersThatExpectContinue(t *testing.T) {
	withRig(t, func(_ *testing.T, r *rig) {
		r.expectSmallConnections(func(c client) {
			c.sendGrowingHeaders("Expect: 100-continue\r\n")
			c.visit()
		})
	})
}
