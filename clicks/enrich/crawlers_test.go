package enrich

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/x-way/crawlerdetect"
)

// libraryAgents gives one in every step of the agents in a file of crawlerdetect's own test data.
func libraryAgents(t *testing.T, file string, step int) []string {
	t.Helper()
	if testing.Short() {
		t.Skip("crawlerdetect is slow")
	}
	list := exec.CommandContext(t.Context(), "go", "list", "-m", "-f", "{{.Dir}}", "github.com/x-way/crawlerdetect")
	folder, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(folder)), "testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	var agents []string
	for some := range slices.Chunk(strings.Split(string(text), "\n"), step) {
		agents = append(agents, some[0])
	}
	return agents
}

func TestTheIndexAgreesWithCrawlerDetect(t *testing.T) {
	t.Parallel()
	known := newCrawlers()
	compare := func(t *testing.T, agents []string) {
		for _, agent := range agents {
			if got := known.match(strings.ToLower(agent)); got != crawlerdetect.IsCrawler(agent) {
				t.Errorf("%q: the index says %t; after an upgrade, run scripts/crawler-lists", agent, got)
			}
		}
	}
	edges := []string{
		"b", "b0t", "b0t!", " Java/1", "a Java/1", "Linuxjava/1", "bLinuxot", "Ruby", "a Ruby", "a Ruby/3", "Daumoa 4",
		"cubot", "\xffbot", "blike Gecko/1ot", "bGecko/1ot", "a YLT", "java java outbrain",
	}
	t.Run("written", func(t *testing.T) { compare(t, slices.Concat(edges, previewersAndTools(), ordinaryBrowsers())) })
	t.Run("examples", func(t *testing.T) { compare(t, exampleBots(t)) })
	t.Run("its crawlers", func(t *testing.T) { compare(t, libraryAgents(t, "crawlers.txt", 1)) })
	t.Run("its devices", func(t *testing.T) { compare(t, libraryAgents(t, "devices.txt", 100)) })
}

func TestEveryPatternCanBeIndexed(t *testing.T) {
	t.Parallel()
	known := newCrawlers()
	for _, index := range []patternIndex{known.names, known.harmless} {
		for key, patterns := range index {
			if len(key) < 2 {
				t.Errorf("%s must open with two literal bytes, or it is never run", patterns[0].regexp)
			}
		}
	}
	escapeInCapitals := regexp.MustCompile(`(?m)^.*[^\\]\\[A-Z].*$`)
	for _, source := range escapeInCapitals.FindAllString(crawlerPatterns+harmlessPatterns, -1) {
		t.Errorf("%s means something else in lower case", source)
	}
}
