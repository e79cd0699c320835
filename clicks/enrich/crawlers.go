package enrich

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/x-way/crawlerdetect"
)

// crawlers gives the verdicts of crawlerdetect.IsCrawler, from its patterns. That function runs one
// expression of 1,400 alternatives, and manages only a few thousand browsers a second.
type crawlers struct {
	// harmless matches the ordinary parts of an agent, which are removed before names are sought.
	harmless, names patternIndex
}

func newCrawlers() (*crawlers, error) {
	// The package does not export its lists. Reading them in place saves keeping a copy up to date.
	detector := reflect.ValueOf(crawlerdetect.New()).Elem()
	exclusions, err := stringsIn(detector, "exclusions")
	if err != nil {
		return nil, err
	}
	names, err := stringsIn(detector, "crawlers")
	if err != nil {
		return nil, err
	}
	c := &crawlers{harmless: patternIndex{}, names: patternIndex{}}
	for _, pattern := range exclusions {
		if err := c.harmless.add("^(?:" + pattern + ")"); err != nil {
			return nil, err
		}
	}
	for _, pattern := range names {
		if err := c.names.add(pattern); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func stringsIn(detector reflect.Value, name string) ([]string, error) {
	field := detector.FieldByName(name)
	if !field.IsValid() || field.Type() != reflect.TypeFor[[]string]() {
		return nil, fmt.Errorf("crawlerdetect no longer has a list named %s", name)
	}
	list := make([]string, field.Len())
	for i := range list {
		list[i] = field.Index(i).String()
	}
	return list, nil
}

// match takes an agent in lower case.
func (c *crawlers) match(agent string) bool {
	text := c.withoutHarmless(strings.TrimSpace(agent))
	var tried []*regexp.Regexp
	for i := range len(text) {
		for name := range c.names.opening(text[i:]) {
			if slices.Contains(tried, name) {
				continue
			}
			if name.MatchString(text) {
				return true
			}
			tried = append(tried, name)
		}
	}
	return false
}

func (c *crawlers) withoutHarmless(text string) string {
	kept := make([]byte, 0, len(text))
	for text != "" {
		length := c.harmlessPrefix(text)
		if length == 0 {
			kept, length = append(kept, text[0]), 1
		}
		text = text[length:]
	}
	return string(kept)
}

func (c *crawlers) harmlessPrefix(text string) (length int) {
	for pattern := range c.harmless.opening(text) {
		if match := pattern.FindString(text); match != "" {
			return len(match)
		}
	}
	return 0
}
