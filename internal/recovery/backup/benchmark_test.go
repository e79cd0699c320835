package backup

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

var benchmarkEvents = flag.Int("events", 100_000, "how many events BenchmarkRestore backs up and restores")

// measure reports how long work takes, and the largest heap seen meanwhile.
func measure(b *testing.B, name string, work func(ProgressFunc)) {
	b.Helper()
	runtime.GC()
	var peak uint64
	began := time.Now()
	work(func(Progress) {
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		peak = max(peak, memory.HeapAlloc)
	})
	b.ReportMetric(time.Since(began).Seconds(), name+"-s")
	b.ReportMetric(float64(peak)/(1<<20), name+"-heap-MiB")
}

func BenchmarkRestore(b *testing.B) {
	from, ctx, path := filled(b), b.Context(), filepath.Join(b.TempDir(), "backup")
	pending := newLogFiller(from.log.Store).pending
	codes, err := domain.NewPermutation(domain.PermutationKey(strings.Repeat("ab", 32)))
	check(b, err)
	for i := len(from.log.All(eventstore.Position{})); i < *benchmarkEvents; i++ {
		code := codes.Code(domain.ID(i))
		check(
			b,
			pending.add(
				ctx, testlog.Encode(b, eventstore.LinkStream(code), eventstore.NoStream, testlog.Created(code))[0],
			),
		)
	}
	check(b, pending.flush(ctx))
	for b.Loop() {
		measure(b, "backup", func(report ProgressFunc) {
			_, err := Save(ctx, path, from.source(), time.Now(), report)
			check(b, err)
		})
		measure(b, "restore", func(report ProgressFunc) {
			content, err := os.Open(path)
			check(b, err)
			defer func() { check(b, content.Close()) }()
			info, err := content.Stat()
			check(b, err)
			file, err := Check(ctx, content, info.Size(), nil, report)
			check(b, err)
			_, err = file.Restore(ctx, empty(b).target(), time.Now(), report)
			check(b, err)
		})
	}
}
