package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// headroom is the least that the heap may grow by between collections. Each costs the same however much it frees.
const headroom = 96 << 20

// tuneCollector makes the garbage collector run less often while the heap is small, and leave
// less room once a full cache has made it large. GOGC turns this off, and GOMEMLIMIT still holds.
func tuneCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	// The runtime scales its least heap by the percentage too, so that is bounded.
	debug.SetGCPercent(int(max(50, 100*headroom/max(live[0].Value.Uint64(), headroom/8))))
	// Nothing refers to this object, so the next collection brings us back.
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
