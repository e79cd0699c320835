package enrich

import (
	"fmt"
	"net/netip"
	"testing"

	"linkledger/clicks"
)

var _ clicks.Enricher = (*Enricher)(nil)

func newEnricher(t testing.TB, geoIPFile string) *Enricher {
	t.Helper()
	e, err := New(geoIPFile)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestAVisitGetsEveryDimensionAndLeavesNoneToTheNext(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, writeFile(t, smallDatabase("country", "NZ")))
	got := e.Enrich(
		clicks.Visit{
			Address:   netip.MustParseAddr("10.0.0.1"),
			UserAgent: windowsChrome,
			Referrer:  "https://example.org/a?b",
		},
	)
	want := clicks.Audience{
		ReferrerHost: "example.org",
		Country:      "NZ",
		Device:       clicks.Desktop,
		Browser:      "Chrome",
		OS:           "Windows",
	}
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	want.ReferrerHost, want.Country = "", ""
	if got := e.Enrich(clicks.Visit{UserAgent: windowsChrome}); got != want {
		t.Errorf("the same agent again: got %+v, want %+v", got, want)
	}
}

func TestTheCacheOfVerdictsIsBounded(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, "")
	for i := range maxVerdicts + 10 {
		if !e.Enrich(clicks.Visit{UserAgent: fmt.Sprint("curl/", i)}).Bot || len(e.agents.verdicts) > maxVerdicts {
			t.Fatalf("agent %d is not a bot, or %d verdicts are too many", i, len(e.agents.verdicts))
		}
	}
}

func BenchmarkEnrich(b *testing.B) {
	e := newEnricher(b, writeFile(b, smallDatabase("country", "NZ")))
	browsers := ordinaryBrowsers()
	visit := clicks.Visit{Address: netip.MustParseAddr("10.0.0.1"), Referrer: "https://www.example.org/news?page=2"}
	for _, name := range []string{"hit", "miss"} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if name == "miss" {
					clear(e.agents.verdicts)
				}
				visit.UserAgent = browsers[i%len(browsers)]
				e.Enrich(visit)
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		newEnricher(b, "")
	}
}
