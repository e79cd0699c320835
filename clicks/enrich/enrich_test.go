package enrich

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"golang.org/x/time/rate"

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
	for i := range maxCached + 10 {
		if !e.Enrich(clicks.Visit{UserAgent: fmt.Sprint("curl/", i)}).Bot {
			t.Fatalf("agent %d is not a bot", i)
		}
	}
	e.agents.verdicts.CleanUp()
	if size := e.agents.verdicts.EstimatedSize(); size > maxCached {
		t.Errorf("%d verdicts are too many", size)
	}
}

func TestAFloodOfNewAgentsIsNotSearchedAndLeavesNoWrongVerdict(t *testing.T) {
	t.Parallel()
	const (
		// Only the list of crawlers knows these two.
		seenBefore = "Mozilla/5.0 (X11; Linux x86_64) " + blink + "HeadlessChrome/130.0.0.0 Safari/537.36"
		seenDuring = "Mozilla/5.0 (X11; Linux x86_64) " + blink + "HeadlessChrome/131.0.0.0 Safari/537.36"
	)
	e := newEnricher(t, "")
	isBot := func(agent string) bool { return e.Enrich(clicks.Visit{UserAgent: agent}).Bot }
	e.agents.searches = rate.NewLimiter(0, len(seenBefore)+3*len(hostileAgent(0)))
	isBot(seenBefore)
	for n := range 1000 {
		isBot(hostileAgent(n))
	}
	if searched := e.agents.verdicts.EstimatedSize(); searched != 4 {
		t.Errorf("%d agents were searched for, want 4", searched)
	}
	if !isBot(seenBefore) || !isBot("curl/8.11.1") {
		t.Error("during the flood, a cached crawler or one that the general rules find is not a bot")
	}
	if isBot(seenDuring) {
		t.Error("the list was searched past the limit")
	}
	e.agents.searches = rate.NewLimiter(0, len(seenDuring))
	if !isBot(seenDuring) {
		t.Error("after the flood, a crawler that was first seen during it is not a bot")
	}
}

// hostileAgent is as long as the handler allows, different for each n, and passes the general rules.
func hostileAgent(n int) string {
	return fmt.Sprintf("Mozilla/5.0 Gecko %012d %s", n, strings.Repeat("sc we op ", 60))[:512]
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
				e.Enrich(clicks.Visit{UserAgent: browser})
			}
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				visit.UserAgent = agent(n)
				e.Enrich(visit)
			}
		})
	}
}
