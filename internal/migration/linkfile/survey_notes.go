package linkfile

import (
	"cmp"
	"fmt"
	"strings"
)

// notes are sentences for the user.
type notes []string

func (n *notes) addIf(applies bool, format string, values ...any) {
	if applies {
		*n = append(*n, fmt.Sprintf(format, values...))
	}
}

// notes tells the user of each guess, and of what the file seems to lack.
func (s *survey) notes(mapped mapping) notes {
	var n notes
	example := cmp.Or(s.example, &columns{})
	read, ignored := s.columnsRead()
	isKnownLayout := example.dialect.product != "" && len(mapped) == 0
	n.addIf(len(example.headers) > 1 && !isKnownLayout, "Read %s; --map changes that.", strings.Join(read, ", "))
	n.addIf(len(ignored) > 0, "Ignored %s.", strings.Join(ignored, ", "))
	n.addIf(s.example != nil && !s.found[fieldCode] && !s.found[fieldShortURL],
		"No column has codes, so each link gets a new one; --map code=COLUMN names one.")
	n.addIf(len(s.skippedLines) > 0, "Lines skipped: %s.", strings.Join(s.skippedLines, ", "))
	n.addIf(s.sawOtherEncoding,
		"Some text is not UTF-8, so titles and tags were read as Windows-1252; --encoding names another.")
	n.addIf(s.times.usedZone, "Times with no offset were read as %s; --zone names another zone.", s.times.zone)

	const incomplete = "The file says that there are %d %s, but it holds %d; fetch the other pages too."
	lacksLinks := s.claimed.links > s.held.links
	n.addIf(lacksLinks, incomplete, s.claimed.links, "links", s.held.links)
	n.addIf(!lacksLinks && s.claimed.pages > s.held.pages, incomplete, s.claimed.pages, "pages", s.held.pages)

	n.addIf(len(s.merged) > 1 && s.domain == "",
		"Links of several domains were merged (%s); --domain picks one, and `short-domains add` keeps one apart.",
		quoteList(s.merged))
	for _, c := range s.changes {
		n = append(n, fmt.Sprintf("%s: %d, the first being %s.", c.what, c.rows, c.first))
	}
	return n
}

// columnsRead lists the columns that were read, and those that were ignored.
func (s *survey) columnsRead() (read, ignored []string) {
	for _, c := range s.columnSets {
		for column, header := range c.headers {
			switch f := c.fieldOf(column); {
			case f > fieldIgnored:
				read = remember(read, c.label(column)+" as "+f.String())
			// In a table with headers, a column that has none is only padding.
			case header != "" || filledWidth(c.headers) == 0:
				ignored = remember(ignored, c.label(column))
			}
		}
	}
	return read, ignored
}
