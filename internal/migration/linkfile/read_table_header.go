package linkfile

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"linkledger/wire"
)

// findTable finds a file's delimiter and header. It tries each kind of table with each delimiter, from the surest kind
// to the least sure, and last of all a list of URLs.
func findTable(head string, mapped mapping) (*table, error) {
	samples := takeSamples(head)
	var list *table
	for _, find := range []func(sample, mapping) *table{tableWithHeader, yourlsDump, tableByNumbers} {
		var best *table
		for _, s := range samples {
			if t := find(s, mapped); t != nil && t.isBetterThan(best) {
				best = t
				best.learnFromSample(s)
			}
		}
		if best != nil && !best.isList() {
			return best, best.check()
		}
		// A lone word such as "Links" may be the title of a table of a later kind, so go on looking.
		list = cmp.Or(list, best)
	}
	wholeLines := len(mapped) == 1 && mapped[fieldURL] == wholeLine
	if list == nil && (wholeLines || len(mapped) == 0) {
		list = findList(head)
	}
	switch {
	case list == nil:
		return nil, noDestinationError(likelyHeader(samples), mapped)
	case wholeLines:
		return list, nil
	}
	return list, cmp.Or(list.checkList(samples), list.check())
}

// isBetterThan prefers the table with more fields that are understood, and then the wider one. Any is better than nil.
func (t *table) isBetterThan(other *table) bool {
	if other == nil {
		return true
	}
	mine, theirs := t.columns.countFields(), other.columns.countFields()
	return mine > theirs || mine == theirs && len(t.columns.headers) > len(other.columns.headers)
}

// learnFromSample learns from the first rows what the header does not say.
func (t *table) learnFromSample(s sample) {
	var links []record
	for _, r := range s.records {
		r.columns = t.columns
		if r.line > t.headerLine && t.isLink(r) {
			links = append(links, r)
		}
	}
	// Some programs end every row but the header with a delimiter.
	if len(links) > 0 {
		t.width = max(t.width, slices.Min(wire.Map(links, func(r record) int { return len(r.cells) })))
	}
	if len(t.mapped) == 0 {
		t.columns.tellURLFromLink(links)
	}
	t.columns.learnFromCells(links, t.mapped)
}

// check refuses a table that lacks a column that the user named, or has two that could be the same field.
func (t *table) check() error {
	for f := range fieldCount {
		if column := t.mapped[f]; column != "" && t.columns.find(column) < 0 {
			return noColumnError(f, column, t.columns.headers)
		}
	}
	if t.columns.ambiguity != "" {
		return errors.New(t.columns.ambiguity)
	}
	return nil
}

// likelyHeader gives the widest of the first few rows, for a message that no header was understood.
func likelyHeader(samples []sample) (widest []string) {
	for _, s := range samples {
		for _, r := range s.records[:min(len(s.records), 10)] {
			width := filledWidth(r.cells)
			if width > len(widest) {
				widest = r.cells[:width]
			}
			if width > 2 || slices.ContainsFunc(r.cells, hasScheme) {
				break
			}
		}
	}
	return widest
}

func noDestinationError(headers []string, mapped mapping) error {
	if mapped[fieldURL] != "" {
		return noColumnError(fieldURL, mapped[fieldURL], headers)
	}
	return fmt.Errorf("no column is recognisable as the destination among %s; "+
		"name it with --map url=COLUMN, by its header or its number", quoteList(headers))
}

func noColumnError(f field, column string, headers []string) error {
	return fmt.Errorf("--map %s=%s names no column; the file has %s", f, column, quoteList(headers))
}

// tableWithHeader takes the best header above the first link. A title such as "Links" is a poor one.
func tableWithHeader(s sample, mapped mapping) (best *table) {
	for _, r := range s.records {
		if best != nil && best.isLink(r) {
			break
		}
		if slices.ContainsFunc(r.cells, hasScheme) {
			continue
		}
		t := newTable(s.delimiter, r.line, r.cells, mapped)
		// Any row has a column of a given number, and a comment can hold any word.
		needsProof := isDigits(mapped[fieldURL]) || strings.HasPrefix(r.cells[0], "# ")
		if t.columns.has(fieldURL) && (!needsProof || t.isJustAboveLinks(r, s)) && t.isBetterThan(best) {
			best = t
		}
	}
	return best
}

// isJustAboveLinks reports whether a record is directly above the first link, and as wide.
func (t *table) isJustAboveLinks(r record, s sample) bool {
	first := slices.IndexFunc(s.records, t.isLink)
	return first > 0 && s.records[first-1].line == r.line && t.destination(r) != "" &&
		len(r.cells) >= filledWidth(s.records[first].cells)
}

// yourlsDump recognises the table yourls_url, saved with no header, by the shape of its rows:
//
//	menu,https://example.org/,Lunch,2026-02-03 14:15:00,192.0.2.1,12
func yourlsDump(s sample, mapped mapping) *table {
	for _, r := range s.records {
		indent := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
		cells := r.cells[indent:filledWidth(r.cells)]
		if len(cells) != 6 || !hasScheme(cells[1]) || !isDigits(cells[5][:1]) {
			continue
		}
		// Where the address has been removed, a time of day is the other sign.
		if _, err := netip.ParseAddr(cells[4]); err == nil || isNull(cells[4]) && strings.Contains(cells[3], ":") {
			headers := append(make([]string, indent), "keyword", "url", "title", "timestamp", "ip", "clicks")
			t := newTable(s.delimiter, 0, headers, mapped)
			t.firstLine = r.line
			return t
		}
	}
	return nil
}

// tableByNumbers reads a table with no header, whose columns the user has numbered. Its commonest width is taken as
// right.
func tableByNumbers(s sample, mapped mapping) *table {
	rowsByWidth := map[int]int{}
	commonest := 0
	for _, r := range s.records {
		if slices.ContainsFunc(r.cells, looksLikeURL) {
			rowsByWidth[len(r.cells)]++
		}
		if rowsByWidth[len(r.cells)] > rowsByWidth[commonest] {
			commonest = len(r.cells)
		}
	}
	t := newTable(s.delimiter, 0, make([]string, commonest), mapped)
	first := slices.IndexFunc(s.records, t.isLink)
	if first < 0 {
		return nil
	}
	t.firstLine = s.records[first].line
	return t
}
