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
	// pathHeaders mean the code only if they hold paths: "source" could also hold "newsletter".
	pathHeaders = "source from sourceurl fromurl sourcepath frompath"
)

// learnFromCells settles, from the cells of some links, what their headers leave open.
func (c *columns) learnFromCells(links []record, mapped mapping) {
	if !c.has(fieldURL) || c.has(fieldShortURL) {
		return
	}
	// Under "Link,Redirect", the link is the short URL.
	if mapped[fieldURL] == "" && oneOf(c.nameOf(fieldURL), vagueHeaders) {
		if long := c.findUnused(longHeaders); long >= 0 && countCells(links, long, looksLikeURLWithPath) > 0 {
			if !mapped.has(fieldShortURL) {
				c.at[fieldShortURL] = c.at[fieldURL]
			}
			c.at[fieldURL] = []int{long}
			return
		}
	}
	if mapped.has(fieldCode) || mapped.has(fieldShortURL) || c.has(fieldCode) {
		return
	}
	old, from := c.findUnused("oldurl oldlink"), c.findUnused(pathHeaders)
	switch {
	case old >= 0 && oneOf(c.nameOf(fieldURL), "newurl newlink"):
		c.at[fieldShortURL] = []int{old}
	case from >= 0 && 2*countCells(links, from, isPath) >= max(len(links), 1):
		c.at[fieldCode] = []int{from}
		c.codeIsPath = true
	}
}

// tellURLFromLink settles the headers "url" and "link". The first is taken as the destination, unless it keeps to a
// single host while the second has several.
func (c *columns) tellURLFromLink(links []record) {
	urlHosts, linkHosts := map[string]bool{}, map[string]bool{}
	for _, r := range links {
		urlHosts[domainOf(r.text(fieldURL))] = true
		linkHosts[domainOf(r.text(fieldShortURL))] = true
	}
	urlIsShort := len(urlHosts) == 1 && len(linkHosts) > 1 && !linkHosts[""]
	if urlIsShort && c.nameOf(fieldURL) == "url" && c.nameOf(fieldShortURL) == "link" {
		c.at[fieldURL], c.at[fieldShortURL] = c.at[fieldShortURL], c.at[fieldURL]
	}
}

// findUnused gives an unused column that has one of the names, or -1.
func (c *columns) findUnused(names string) int {
	return slices.IndexFunc(c.names, func(name string) bool {
		return oneOf(name, names) && !c.isUsed(slices.Index(c.names, name))
	})
}

func countCells(records []record, column int, test func(string) bool) (n int) {
	for _, r := range records {
		if test(r.cell(column)) {
			n++
		}
	}
	return n
}

func isPath(text string) bool { return strings.HasPrefix(text, "/") }

// looksLikeURLWithPath is stricter than looksLikeURL, which takes a file's name or an email address.
func looksLikeURLWithPath(text string) bool { return looksLikeURL(text) && strings.Contains(text, "/") }
