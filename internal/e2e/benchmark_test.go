package e2e

import (
	"net/http"
	"slices"
	"testing"
	"time"
)

// BenchmarkTakedown measures the time from a block's answer until both redirect processes have
// answered 451, beside the time that the same two visits take when nothing has changed.
func BenchmarkTakedown(b *testing.B) {
	for name, newStore := range eventStores {
		b.Run(name, func(b *testing.B) {
			d := startStack(b, newStore, endlessBudget)
			until := func(code string, status int) float64 {
				began := time.Now()
				for _, p := range d.redirects {
					for get(b, p.url+"/"+code).StatusCode != status {
						if time.Since(began) > time.Minute {
							b.Fatalf("no %d came", status)
						}
					}
				}
				return time.Since(began).Seconds() * 1000
			}
			var visits, takedowns []float64
			for b.Loop() {
				code := d.admin.create(object{"url": lunch}).Code
				until(code, http.StatusFound)
				visits = append(visits, until(code, http.StatusFound))
				d.block(code)
				takedowns = append(takedowns, until(code, http.StatusUnavailableForLegalReasons))
			}
			slices.Sort(visits)
			slices.Sort(takedowns)
			b.ReportMetric(visits[len(visits)/2], "visits-p50-ms")
			b.ReportMetric(takedowns[len(takedowns)/2], "takedown-p50-ms")
			b.ReportMetric(takedowns[len(takedowns)*99/100], "takedown-p99-ms")
		})
	}
}
