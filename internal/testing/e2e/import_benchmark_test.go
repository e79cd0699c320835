//go:build linux

package e2e

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

var importRows = flag.Int("rows", 1_000_000, "how many rows BenchmarkImport imports")

// BenchmarkImport times the whole command, and then how long the dashboard takes to show the last link.
func BenchmarkImport(b *testing.B) {
	for b.Loop() {
		d := embedded(b, "LINKLEDGER_RATE_LIMITS=on")
		path := filepath.Join(d.dir, "short_urls.csv")
		writeShlinkExport(b, path, *importRows)
		began, command := time.Now(), d.command(b.Context(), []string{"import", path, "--server", d.api.url})
		if output, err := command.Output(); err != nil {
			b.Fatalf("%v\n%.2000s", err, output)
		}
		imported := time.Since(began)
		for d.admin.call("GET /links?limit=1", nil).Header.Get("Linkledger-Stale") != "" {
			continue // Each call waits for the dashboard.
		}
		listed := time.Since(began)
		d.api.stop()
		b.ReportMetric(float64(*importRows)/imported.Seconds(), "rows/s")
		b.ReportMetric(float64(*importRows)/listed.Seconds(), "listed/s")
		b.ReportMetric(peakMegabytes(command), "client-MB")
		b.ReportMetric(peakMegabytes(d.api.cmd), "server-MB")
	}
}

func peakMegabytes(ended *exec.Cmd) float64 {
	usage, _ := ended.ProcessState.SysUsage().(*syscall.Rusage)
	return float64(usage.Maxrss) * 1024 / 1e6
}

// writeShlinkExport scatters codes and hosts, so that no index is filled in order.
func writeShlinkExport(b *testing.B, path string, rows int) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(out, `"createdAt","domain","shortCode","shortUrl","longUrl","title","tags","visits"`)
	const row = `"%s","old.example","%04x%x","https://old.example/%04[2]x%[3]x",` +
		`"https://site%d.example.org/articles/%[3]d?utm_source=print","Article %[3]d","news|print",%[5]d` + "\n"
	for i := range rows {
		created := time.Unix(1_500_000_000+int64(i)*200, 0).UTC().Format(time.RFC3339)
		fmt.Fprintf(out, row, created, random.IntN(1<<16), i, random.IntN(5000), random.IntN(1000))
	}
	if err := out.Flush(); err != nil || file.Close() != nil {
		b.Fatal("the file cannot be written: ", err)
	}
}
