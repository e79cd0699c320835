package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector makes the garbage collector run less often while the heap is small, and leave less room once a full cache
// has made it large. The ballast counts as live heap, but is never touched, so it takes no memory. GOGC turns this off.
func tuneCollector() (release func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	ballast := make([]byte, 64<<20)
	debug.SetGCPercent(50)
	return func() { runtime.KeepAlive(ballast) }
}

// tuneScheduler allows two more running threads than cores. Go has no priorities, so a projection's batch and a commit's wait for the disk
// would otherwise leave requests no thread. On one core the switching costs more than it gains. GOMAXPROCS turns this off.
func tuneScheduler() {
	if cores := runtime.GOMAXPROCS(0); cores > 1 && os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(cores + 2)
	}
}
