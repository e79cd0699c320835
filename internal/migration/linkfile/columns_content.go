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
)

// learn settles, from the cells of some links, what their headers leave open.
func (c *columns) learn(links []record, mapped mapping) {
	if !c.has(fieldURL) || c.has(fieldShortURL) {
		return
	}
	_, shortChosen := mapped[fieldShortURL]
	_, codeChosen := mapped[fieldCode]
	name := c.names[c.at[fieldURL][0]]
	if mapped[fieldURL] == "" && oneOf(name, vagueHeaders) {
		if long := c.spare(longHeaders); long >= 0 && countCells(links, long, isAddress) > 0 {
			if !shortChosen {
				c.at[fieldShortURL] = c.at[fieldURL]
			}
			c.at[fieldURL] = []int{long}
			return
		}
	}
	if codeChosen || shortChosen || c.has(fieldCode) {
		return
	}
	if old := c.spare("oldurl oldlink"); old >= 0 && oneOf(name, "newurl newlink") {
		c.at[fieldShortURL] = []int{old}
	} else if from := c.spare("source from sourceurl fromurl sourcepath frompath"); from >= 0 && 2*countCells(links, from, isPath) >= max(len(links), 1) {
		c.at[fieldCode], c.codeIsPath = []int{from}, true
	}
}

// spare gives an unused column that has one of the names, or -1.
func (c *columns) spare(names string) int {
	return slices.IndexFunc(
		c.names, func(name string) bool { return oneOf(name, names) && !c.used(slices.Index(c.names, name)) },
	)
}

func countCells(records []record, column int, test func(string) bool) int {
	n := 0
	for _, r := range records {
		if test(r.cell(column)) {
			n++
		}
	}
	return n
}

func isPath(text string) bool { return strings.HasPrefix(text, "/") }

// isAddress is stricter than looksLikeURL, which takes a file's name or an email address.
func isAddress(text string) bool { return looksLikeURL(text) && strings.Contains(text, "/") }
