package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the least that the heap may grow by between collections. A collection costs about the same however
// little it frees, so frequent ones on a small heap are waste.
const headroom = 64 << 20

// tuneCollector makes the garbage collector run less often while the heap is small, and leave
// less room once a full cache has made it large. GOGC turns this off, and GOMEMLIMIT still holds.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// A tiny heap must not make the percentage huge: it still applies for a moment after the heap has grown.
	heap := max(live[0].Value.Uint64(), headroom/3)
	debug.SetGCPercent(int(max(50, 100*headroom/heap)))
	// Nothing refers to this object, so the next collection frees it, and that calls this function again.
	runtime.AddCleanup(new(*byte), func(struct{}) { tuneCollector() }, struct{}{})
}

// tuneScheduler allows two more running threads than cores. Go has no priorities, so a projection's batch and a
// commit's wait for the disk would otherwise leave requests no thread. On one core the switching costs more than it
// gains. GOMAXPROCS turns this off.
func tuneScheduler() {
	if cores := runtime.GOMAXPROCS(0); cores > 1 && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(cores + 2)
	}
}
