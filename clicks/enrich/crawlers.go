package enrich

import (
	_ "embed" // for the lists
	"regexp"
	"strings"
)

// These are the lists of github.com/x-way/crawlerdetect, a pattern a line. scripts/crawler-lists copies them.
var (
	//go:embed crawlerdetect/crawlers.txt
	crawlerPatterns string
	//go:embed crawlerdetect/exclusions.txt
	harmlessPatterns string
)

// crawlers gives the verdicts of crawlerdetect.IsCrawler. That function runs one expression of 1,400 alternatives,
// which is so slow that a visitor who sent a new agent every time could stall all clicks.
type crawlers struct {
	names patternIndex
	// harmless matches the ordinary parts of an agent, which are removed before names are looked for.
	harmless patternIndex
}

func newCrawlers() crawlers {
	return crawlers{names: newPatternIndex(crawlerPatterns, ""), harmless: newPatternIndex(harmlessPatterns, "^")}
}

// match reports whether an agent, in lower case, names a crawler.
func (c crawlers) match(agent string) bool {
	text := c.withoutHarmless(strings.TrimSpace(agent))
	// A pattern searches the whole text, so it runs only once, however often its prefix occurs.
	tried := map[*regexp.Regexp]bool{}
	for i := range len(text) {
		for _, name := range c.names[indexKey(text[i:])] {
			if strings.HasPrefix(text[i:], name.prefix) && !tried[name.regexp] {
				if name.regexp.MatchString(text) {
					return true
				}
				tried[name.regexp] = true
			}
		}
	}
	return false
}

func (c crawlers) withoutHarmless(text string) string {
	kept := make([]byte, 0, len(text))
	for text != "" {
		length := c.harmlessLength(text)
		if length == 0 {
			kept = append(kept, text[0])
		}
		text = text[max(length, 1):]
	}
	return string(kept)
}

// harmlessLength gives the length of the harmless part that the text begins with, or 0.
func (c crawlers) harmlessLength(text string) int {
	for _, part := range c.harmless[indexKey(text)] {
		if strings.HasPrefix(text, part.prefix) && part.regexp.MatchString(text) {
			return len(part.regexp.FindString(text))
		}
	}
	return 0
}

// A patternIndex files patterns under the indexKey of their prefixes, so that only the few with a chance of matching
// are run. Patterns with the same key stay in the order of their list.
type patternIndex map[string][]indexedPattern

type indexedPattern struct {
	// prefix is the literal text that every match begins with.
	prefix string
	regexp *regexp.Regexp
}

func indexKey(text string) string { return text[:min(len(text), 2)] }

// line matches one line of a list, whichever line endings the checkout has.
var line = regexp.MustCompile(`[^\r\n]+`)

// newPatternIndex indexes a list for text in lower case, and puts anchor in front of each pattern.
func newPatternIndex(list, anchor string) patternIndex {
	index := patternIndex{}
	for _, source := range line.FindAllString(strings.ToLower(list), -1) {
		prefix, _ := regexp.MustCompile(strings.TrimPrefix(source, "^")).LiteralPrefix()
		index[indexKey(prefix)] = append(index[indexKey(prefix)], indexedPattern{
			prefix: prefix,
			regexp: regexp.MustCompile(anchor + source),
		})
	}
	return index
}
