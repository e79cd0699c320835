package linkfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"linkledger/domain"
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
	read, ignored, nested := s.columnsRead()
	isKnownLayout := example.dialect.product != "" && len(mapped) == 0 && !nested
	n.addIf(len(example.headers) > 1 && !isKnownLayout, "Read %s; --map changes that.", strings.Join(read, ", "))
	n.addIf(len(ignored) > 0, "Ignored %s.", strings.Join(ignored, ", "))
	n.addIf(s.example != nil && !s.found[fieldCode] && !s.found[fieldShortURL],
		"No column has codes, so each link gets a new one; --map code=COLUMN names one.")
	n.addIf(len(s.skippedLines) > 0, "Lines skipped: %s.", strings.Join(s.skippedLines, ", "))
	n.addIf(s.joinedTitles, "Line breaks and tabs in titles became spaces.")
	n.addIf(s.times.usedZone, "Times with no offset were read as %s; --zone names another zone.", s.times.zone)
	n.addIf(s.dateOnlyExpiry.exists(),
		"An expiry with no time of day, such as %s, was read as the start of that day.", s.dateOnlyExpiry)

	const incomplete = "The file says that there are %d %s, but it holds %d; fetch the other pages too."
	lacksLinks := s.claimed.links > s.held.links
	n.addIf(lacksLinks, incomplete, s.claimed.links, "links", s.held.links)
	n.addIf(!lacksLinks && s.claimed.pages > s.held.pages, incomplete, s.claimed.pages, "pages", s.held.pages)

	n.addIf(len(s.merged) > 1 && s.domain == "",
		"Links of several domains were merged (%s); --domain picks one, and `short-domains add` keeps one apart.",
		quoteList(s.merged))
	n.addIf(example.dialect.omitted != "", "%s", example.dialect.omitted)
	for _, name := range slices.Sorted(maps.Keys(s.restricted)) {
		n = append(n, fmt.Sprintf(
			"Links with %s arrive disabled, since that is not taken from this file: %d, the first on line %d.",
			domain.Restriction(name).Description(), s.restricted[name].rows, s.restricted[name].firstLine))
	}
	return n
}

// columnsRead lists the columns that were read and ignored, and reports whether any was read from a nested object.
func (s *survey) columnsRead() (read, ignored []string, nested bool) {
	for _, c := range s.columnSets {
		for f := range fieldCount {
			for _, column := range c.at[f] {
				read = remember(read, c.label(column)+" as "+f.String())
				nested = nested || strings.Contains(c.headers[column], ".")
			}
		}
		for column, header := range c.headers {
			// In a table with headers, a column that has none is only padding.
			if !c.isUsed(column) && (header != "" || filledWidth(c.headers) == 0) {
				ignored = remember(ignored, c.label(column))
			}
		}
	}
	return read, ignored, nested
}
