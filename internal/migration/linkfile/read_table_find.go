package linkfile

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"linkledger/wire"
)

// wholeLine, in --map url=line, says that the delimiters in a list belong to its URLs.
const wholeLine = "line"

// findTable finds a file's delimiter and header. It tries each kind of table on each grid, from the surest kind to the
// least sure. Last of all, it takes the file for a list, each of whose rows is one cell of lines.
func findTable(grids []grid, lines grid, mapped mapping) (reader, error) {
	var list *table
	for _, find := range []func(grid, mapping) *table{tableWithHeader, yourlsDump, tableOfPairs, tableByNumbers} {
		var best *table
		for _, g := range grids {
			if t := find(g, mapped); t != nil && (t.width > 1 || t.sheet != "") && t.isBetterThan(best) {
				best = t
			}
		}
		if best != nil && (best.headerLine == 0 || len(nonEmpty(best.columns.headers)) > 1) {
			best.learnFromSample()
			return best.reader()
		}
		// A lone word such as "Links" may be the title of a table of a later kind, so go on looking.
		list = cmp.Or(list, best)
	}
	wholeLines := mapped.column(fieldURL) == wholeLine
	if wholeLines {
		mapped = mapped.without(fieldURL)
	}
	list = cmp.Or(list, tableWithHeader(lines, mapped), listOfURLs(lines, mapped))
	if list == nil {
		return reader{}, noDestinationError(likelyHeader(grids), mapped)
	}
	if err := list.checkList(grids); err != nil && !wholeLines {
		return reader{}, err
	}
	return list.reader()
}

// isBetterThan prefers the table with more columns that are understood, and then the wider one. Any is better than nil.
func (t *table) isBetterThan(other *table) bool {
	return other == nil ||
		cmp.Or(t.columns.countRead()-other.columns.countRead(), t.width-other.width) > 0
}

// learnFromSample learns from the first rows what the header does not say.
func (t *table) learnFromSample() {
	isOther := func(r record) bool { return r.line <= t.headerLine || !t.isLink(r) }
	links := slices.DeleteFunc(slices.Clone(t.sample), isOther)
	// Some programs end every row but the header with a delimiter.
	if len(links) > 0 {
		t.width = max(t.width, slices.Min(wire.Map(links, func(r record) int { return len(r.cells) })))
	}
	t.columns.learnFromCells(links, t.mapped)
}

// tableWithHeader takes the best header above the first link. A title such as "Links" is a poor one.
func tableWithHeader(g grid, mapped mapping) (best *table) {
	for i, r := range g.sample {
		if best != nil && best.isLink(r) {
			break
		}
		t := newTable(g, r.line, r.cells, mapped)
		if !t.columns.has(fieldURL) || slices.ContainsFunc(r.cells, hasScheme) || !t.isBetterThan(best) {
			continue
		}
		// Any row has a column of a given number, and a comment can hold any word. Such a row is a header only if it
		// is just above the first link, and as wide.
		needsProof := isDigits(mapped.column(fieldURL)) || strings.HasPrefix(r.cells[0], "# ")
		if !needsProof || slices.IndexFunc(g.sample, t.isLink) == i+1 &&
			t.destination(r) != "" && len(r.cells) >= filledWidth(g.sample[i+1].cells) {
			best = t
		}
	}
	return best
}

// yourlsDump recognises the table yourls_url, saved with no header, by the shape of its rows:
//
//	menu,https://example.org/,Lunch,2026-02-03 14:15:00,192.0.2.1,12
func yourlsDump(g grid, mapped mapping) *table {
	for _, r := range g.sample {
		cells := r.cells[:filledWidth(r.cells)]
		if len(cells) != 6 || !hasScheme(cells[1]) || !isDigits(cells[5][:1]) {
			continue
		}
		// Where the address has been removed, a time of day is the other sign.
		if _, err := netip.ParseAddr(cells[4]); err == nil || isNull(cells[4]) && strings.Contains(cells[3], ":") {
			return tableWithoutHeader(g, []string{"keyword", "url", "title", "timestamp", "ip", "clicks"}, mapped)
		}
	}
	return nil
}

// tableOfPairs recognises a file with no header, each of whose rows is a code and a URL.
func tableOfPairs(g grid, mapped mapping) *table {
	isNoPair := func(r record) bool {
		return len(r.cells) != 2 || !hasScheme(r.cells[1]) ||
			looksLikeURLWithPath(r.cells[0]) || strings.Contains(r.cells[0], " ")
	}
	if mapped.has(fieldURL) || slices.ContainsFunc(withoutComments(g.sample), isNoPair) {
		return nil
	}
	return tableWithoutHeader(g, []string{"source", "target"}, mapped)
}

// tableByNumbers reads a table with no header, whose columns the user has numbered. The usual width of its links is
// taken as right.
func tableByNumbers(g grid, mapped mapping) *table {
	widths := []int{0}
	for _, r := range g.sample {
		if slices.ContainsFunc(r.cells, looksLikeURL) {
			widths = append(widths, len(r.cells))
		}
	}
	slices.Sort(widths)
	return tableWithoutHeader(g, make([]string, widths[len(widths)/2]), mapped)
}

// listOfURLs recognises a file whose rows mostly begin with a URL.
func listOfURLs(g grid, mapped mapping) *table {
	rows := withoutComments(g.sample)
	isNamed := mapped.has(fieldURL) && mapped.column(fieldURL) != "1"
	if isNamed || 2*countCells(rows, 0, looksLikeURL) < len(rows) {
		return nil
	}
	return tableWithoutHeader(g, []string{"url"}, mapped)
}

// tableWithoutHeader begins a table at its first link. It gives nil if there is none.
func tableWithoutHeader(g grid, headers []string, mapped mapping) *table {
	t := newTable(g, 0, headers, mapped)
	if !t.columns.has(fieldURL) || !slices.ContainsFunc(t.sample, t.isLink) {
		return nil
	}
	t.firstLine = t.sample[slices.IndexFunc(t.sample, t.isLink)].line
	return t
}

// checkList refuses a list that may really be a table. Otherwise the row https://example.org/,menu would become a link
// to all of that text.
func (t *table) checkList(grids []grid) error {
	for _, g := range grids {
		rows := withoutComments(g.sample)
		links := countCells(rows, t.columns.columnOf(fieldURL), looksLikeURL)
		// Under a header that a spreadsheet has padded, each link is padded too.
		parted := slices.DeleteFunc(rows, func(r record) bool {
			return len(r.cells) == 1 || len(nonEmpty(r.cells)) == 1 && g.delimiter == t.delimiter
		})
		switch {
		case len(parted) > max(1, links/2) || len(parted) > 0 && t.sheet != "" && t.headerLine == 0:
			cells := parted[len(parted)-1].cells
			return fmt.Errorf("the file seems to have columns (%s), but no header names the destination; "+
				"%s. If each line is one URL, give --map url=%s", quoteList(cells), numberingAdvice(cells), wholeLine)
		case len(parted) > 0 && t.delimiter == noDelimiter && t.isLink(parted[0]):
			t.note = fmt.Sprintf("Despite its delimiter, line %d was read as one URL, as are the rest; "+
				"if they have columns, number them with --map url=N and --map code=N.", parted[0].line)
		}
	}
	return nil
}

// numberingAdvice gives flags for a row, taking its last URL for the destination and its first other cell for the code.
func numberingAdvice(cells []string) string {
	url, code := 1, 2
	for i, cell := range cells {
		if i > 0 && hasScheme(cell) {
			url, code = i+1, 1
		}
	}
	return fmt.Sprintf("number it with --map url=N, and any codes or short URLs too, "+
		"as in --map url=%d --map code=%d", url, code)
}

// likelyHeader gives the widest of the first few rows, for a message that no header was understood.
func likelyHeader(grids []grid) (widest []string) {
	for _, g := range grids {
		for _, r := range g.sample[:min(len(g.sample), 10)] {
			if width := filledWidth(r.cells); width > len(widest) {
				widest = r.cells[:width]
			}
		}
	}
	return widest
}

func noDestinationError(headers []string, mapped mapping) error {
	switch {
	case mapped.has(fieldURL):
		return noColumnError(fieldURL, mapped.column(fieldURL), headers)
	case slices.ContainsFunc(headers, hasScheme):
		return fmt.Errorf("no header names the destination among %s; %s", quoteList(headers), numberingAdvice(headers))
	}
	return fmt.Errorf("no column is recognisable as the destination among %s; name it with --map url=COLUMN, "+
		"by its header or its number, and any codes with --map code=COLUMN", quoteList(headers))
}

func noColumnError(f field, column string, headers []string) error {
	return fmt.Errorf("--map %s=%s names no column; the file has %s", f, column, quoteList(headers))
}
