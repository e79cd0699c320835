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

func TestNoSeriesOfHeadersMakesAConnectionLarge(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		const connections, mostBytesEach = 20, 60_000
		before := liveBytes()
		var open []client
		for range connections {
			c := r.connect()
			for lines := range 100 {
				c.send(get("/menu", strings.Repeat("a:\r\n", lines)+"b:"+strings.Repeat("x", 3500)+"\r\n"))
				c.expect(http.StatusFound)
			}
			open = append(open, c)
		}
		if _, engines := r.notes(); strings.Contains(engines, "n") {
			t.Error("net/http answered, so nothing is shown")
		}
		r.seen, r.kept = nil, nil
		if each := (liveBytes() - before) / connections; each > mostBytesEach {
			t.Errorf("each connection holds %d bytes", each)
		}
		runtime.KeepAlive(open)
	})
}

func TestNorDoHeadersThatExpectContinue(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		const connections, mostBytesEach = 20, 60_000
		before := liveBytes()
		var open []client
		for range connections {
			c := r.connect()
			for lines := range 100 {
				growing := strings.Repeat("a:\r\n", lines) + "b:" + strings.Repeat("x", 3500) + "\r\n"
				c.send(get("/menu", growing+"Expect: 100-continue\r\n"))
				c.expect(http.StatusFound)
			}
			c.visit()
			open = append(open, c)
		}
		r.seen, r.kept = nil, nil
		if each := (liveBytes() - before) / connections; each > mostBytesEach {
			t.Errorf("each connection holds %d bytes", each)
		}
		runtime.KeepAlive(open)
	})
}
