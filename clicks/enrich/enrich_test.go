package enrich

import (
	"fmt"
	"net/netip"
	"strings"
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
			Address:  netip.MustParseAddr("10.0.0.1"),
			Agent:    clicks.Agent{UserAgent: windowsChrome},
			Referrer: "https://example.org/a?b",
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
	if got := e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: windowsChrome}}); got != want {
		t.Errorf("the same agent again: got %+v, want %+v", got, want)
	}
}

func TestTheCacheOfVerdictsIsBounded(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, "")
	for i := range maxCached + 10 {
		if !e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: fmt.Sprint("curl/", i)}}).Bot {
			t.Fatalf("agent %d is not a bot", i)
		}
	}
	e.agents.verdicts.CleanUp()
	if size := e.agents.verdicts.EstimatedSize(); size > maxCached {
		t.Errorf("%d verdicts are too many", size)
	}
}

func TestTheCacheOfReferrersIsBounded(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, "")
	for i := range 2*maxCached + 10 {
		host := fmt.Sprintf("site%d.example", i)
		if got := e.Enrich(clicks.Visit{Referrer: "https://" + host + "/"}).ReferrerHost; string(got) != host {
			t.Fatalf("got %s, want %s", got, host)
		}
	}
	if size := len(e.referrers.hosts); size > maxCached {
		t.Errorf("%d referrers are too many", size)
	}
}

func TestAFloodOfNewAgentsChangesNoVerdict(t *testing.T) {
	t.Parallel()
	e := newEnricher(t, "")
	for n := range 2000 {
		if e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: hostileAgent(n)}}).Bot {
			t.Fatalf("agent %d of the flood is a bot", n)
		}
		// Only the list of crawlers knows this one.
		crawler := fmt.Sprintf("Mozilla/5.0 (X11; Linux x86_64) %sHeadlessChrome/%d.0.0.0 Safari/537.36", blink, n)
		if !e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: crawler}}).Bot {
			t.Fatalf("after %d agents of the flood, a new crawler is not a bot", n)
		}
	}
}

// hostileAgent is as long as the handler allows, different for each n, and passes the general rules.
func hostileAgent(n int) string {
	return fmt.Sprintf("Mozilla/5.0 Gecko %012d Android; %s", n, strings.Repeat("java sc we op x11 ", 60))[:512]
}

func BenchmarkEnrich(b *testing.B) {
	browsers := ordinaryBrowsers()
	for name, agent := range map[string]func(int) string{
		"known agents":   func(n int) string { return browsers[n%len(browsers)] },
		"new browsers":   func(n int) string { return fmt.Sprint(browsers[n%len(browsers)], " ", n) },
		"hostile agents": hostileAgent,
	} {
		b.Run(name, func(b *testing.B) {
			e := newEnricher(b, writeFile(b, smallDatabase("country", "NZ")))
			visit := clicks.Visit{Address: netip.MustParseAddr("10.0.0.1"), Referrer: "https://www.example.org/news"}
			for _, browser := range browsers {
				e.Enrich(clicks.Visit{Agent: clicks.Agent{UserAgent: browser}})
			}
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				visit.Agent.UserAgent = agent(n)
				e.Enrich(visit)
			}
		})
	}
}
