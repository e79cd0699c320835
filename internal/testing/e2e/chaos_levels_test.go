//go:build linux

package e2e

import (
	"strconv"
	"strings"
	"time"
)

// A level is what a process holds.
type level struct{ goroutines, heapMB int }

// slack allows for pools that have grown and links that are cached.
func (r *rig) slack() level {
	if r.adapter { // It keeps up to 64 idle clients, with 8 goroutines each.
		return level{goroutines: 60 + 64*8, heapMB: 48}
	}
	return level{goroutines: 60, heapMB: 32}
}

func (n *node) level() level {
	get(n.t, strings.TrimSuffix(n.metrics, "/metrics")+"/debug/pprof/heap?gc=1") // so that only what is live counts
	values := map[string]float64{}
	for line := range strings.Lines(get(n.t, n.metrics).text) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		values[name], _ = strconv.ParseFloat(value, 64)
	}
	if values["go_goroutines"] == 0 || values["go_memstats_heap_alloc_bytes"] == 0 {
		n.t.Fatalf("%s does not report its goroutines and heap", n.name)
	}
	return level{goroutines: int(values["go_goroutines"]), heapMB: int(values["go_memstats_heap_alloc_bytes"]) >> 20}
}

func (r *rig) noteLevels() {
	for _, n := range r.nodes {
		web.CloseIdleConnections()
		n.usual = n.level()
	}
}

// expectLevels waits for each process to hold about what it did before the first fault.
func (r *rig) expectLevels() {
	slack := r.slack()
	for _, n := range r.nodes {
		for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(200 * time.Millisecond) {
			web.CloseIdleConnections() // Each keeps a goroutine in the server.
			now := n.level()
			if now.goroutines <= n.usual.goroutines+slack.goroutines && now.heapMB <= n.usual.heapMB+slack.heapMB {
				break
			}
			if time.Now().After(deadline) {
				stacks := get(r.t, strings.TrimSuffix(n.metrics, "/metrics")+"/debug/pprof/goroutine?debug=1").text
				r.t.Fatalf("%s has not returned to its level: it holds %+v, and began with %+v\n%.4000s",
					n.name, now, n.usual, stacks)
			}
		}
	}
}
