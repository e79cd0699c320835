package linkfile

import (
	"slices"
	"strings"
)

const (
	// vagueHeaders can head short URLs as well as destinations.
	vagueHeaders = "url link uri href weblink hyperlink urls links"
	// longHeaders mean the destination only if they hold URLs: "redirect" could also hold 301.
	longHeaders = "redirect original long to"
	// sourceHeaders mean the old address only if they hold one: "source" could also hold "newsletter".
	sourceHeaders = "source from sourceurl fromurl sourcepath frompath oldurl oldlink"
)

// learnFromCells settles, from the cells of some links, what their headers leave open.
func (c *columns) learnFromCells(links []record, mapped mapping) {
	if !c.has(fieldURL) || c.has(fieldShortURL) {
		return
	}
	isVague := oneOf(c.nameOf(fieldURL), vagueHeaders) && !mapped.has(fieldURL)
	isMost := func(column int, test func(string) bool) bool {
		return 2*countCells(links, column, test) >= max(len(links), 1)
	}
	long := c.findUnused(longHeaders)
	source := c.findUnused(sourceHeaders)
	switch {
	// Under "Link,Redirect", the link is the short URL.
	case isVague && countCells(links, long, looksLikeURLWithPath) > 0:
		if !mapped.has(fieldShortURL) {
			c.at[fieldShortURL] = c.at[fieldURL]
		}
		c.at[fieldURL] = []int{long}
	case mapped.has(fieldCode) || mapped.has(fieldShortURL) || c.has(fieldCode):
	case isMost(source, isPath):
		c.usePaths(source)
	case !isVague && isMost(source, looksLikeURLWithPath):
		c.at[fieldShortURL] = []int{source}
	}
}

// usePaths takes the codes from a column that writes them as /menu.
func (c *columns) usePaths(column int) {
	c.at[fieldCode] = []int{column}
	c.codeIsPath = true
}

// findUnused gives an unused column that has one of the names, or -1.
func (c *columns) findUnused(names string) int {
	return slices.IndexFunc(c.names, func(name string) bool {
		return oneOf(name, names) && slices.Contains(c.unused, slices.Index(c.names, name))
	})
}

func countCells(records []record, column int, test func(string) bool) (n int) {
	for _, r := range records {
		if test(cellAt(r.cells, column)) {
			n++
		}
	}
	return n
}

func isPath(text string) bool { return strings.HasPrefix(text, "/") }

// looksLikeURLWithPath is stricter than looksLikeURL, which takes a file's name or an email address.
func looksLikeURLWithPath(text string) bool { return looksLikeURL(text) && strings.Contains(text, "/") }
