package linkfile

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// findTable tries each way of reading the file, from the surest to the least sure, with each delimiter.
func findTable(head string, mapped mapping) (*table, error) {
	samples := takeSamples(head)
	var list *table
	for _, find := range []func(sample, mapping) *table{byHeader, asYOURLSDump, byNumber} {
		var best *table
		for _, s := range samples {
			if t := find(s, mapped); t != nil && (best == nil || t.beats(best)) {
				best = t
				best.measure(s)
			}
		}
		if best != nil && !best.isList() {
			return best, best.check()
		}
		// A lone word such as "Links" may be the title of a table that a later way finds.
		list = cmp.Or(list, best)
	}
	whole := len(mapped) == 1 && mapped[fieldURL] == wholeLine
	if list == nil && (whole || len(mapped) == 0) {
		list = asList(head)
	}
	if list != nil && whole {
		return list, nil
	}
	if list != nil {
		return list, cmp.Or(list.checkList(samples), list.check())
	}
	var widest []string
	for _, s := range samples {
		for _, r := range s.records[:min(len(s.records), 10)] {
			if n := filled(r.cells); n > len(widest) {
				widest = r.cells[:n]
			}
			if filled(r.cells) > 2 || slices.ContainsFunc(r.cells, hasScheme) {
				break
			}
		}
	}
	return nil, noDestination(widest, mapped)
}

func noDestination(headers []string, mapped mapping) error {
	if column := mapped[fieldURL]; column != "" {
		return noColumn(fieldURL, column, headers)
	}
	return fmt.Errorf(
		"no column is recognisable as the destination among %s; name it with --map url=COLUMN, by its header or its number",
		listed(headers),
	)
}

func noColumn(f field, column string, headers []string) error {
	return fmt.Errorf("--map %s=%s names no column; the file has %s", f, column, listed(headers))
}

// byHeader takes the best header above the first link. A title such as "Links" is a poor one.
func byHeader(s sample, mapped mapping) *table {
	var best *table
	for _, r := range s.records {
		if best != nil && looksLikeURL(best.destination(r)) {
			break
		}
		if slices.ContainsFunc(r.cells, hasScheme) {
			continue
		}
		t := newTable(s.delimiter, r.line, r.cells, mapped)
		// Any row has a column of a given number, and a comment can hold any word, so these need more proof.
		doubtful := isDigits(mapped[fieldURL]) || strings.HasPrefix(r.cells[0], "# ")
		if !t.columns.has(fieldURL) || doubtful && !t.headsLinks(r, s) {
			continue
		}
		if best == nil || t.beats(best) {
			best = t
		}
	}
	return best
}

// headsLinks reports whether a record is directly above the first link, and as wide.
func (t *table) headsLinks(r record, s sample) bool {
	first := slices.IndexFunc(s.records, func(r record) bool { return looksLikeURL(t.destination(r)) })
	return first > 0 && s.records[first-1].line == r.line && t.destination(r) != "" &&
		len(r.cells) >= filled(s.records[first].cells)
}

// asYOURLSDump recognises the table yourls_url by the shape of its rows.
func asYOURLSDump(s sample, mapped mapping) *table {
	for _, r := range s.records {
		lead := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
		cells := r.cells[lead:filled(r.cells)]
		if len(cells) != 6 || !hasScheme(cells[1]) || !isDigits(cells[5][:1]) {
			continue
		}
		if _, err := netip.ParseAddr(cells[4]); err == nil || isNull(cells[4]) && strings.Contains(cells[3], ":") {
			t := newTable(
				s.delimiter,
				0,
				append(make([]string, lead), "keyword", "url", "title", "timestamp", "ip", "clicks"),
				mapped,
			)
			t.firstLine = r.line
			return t
		}
	}
	return nil
}

// byNumber reads a table with no header, whose columns the user has numbered. Its commonest width is taken as right.
func byNumber(s sample, mapped mapping) *table {
	counts, width := map[int]int{}, 0
	for _, r := range s.records {
		if !slices.ContainsFunc(r.cells, looksLikeURL) {
			continue
		}
		if counts[len(r.cells)]++; counts[len(r.cells)] > counts[width] {
			width = len(r.cells)
		}
	}
	t := newTable(s.delimiter, 0, make([]string, width), mapped)
	first := slices.IndexFunc(s.records, func(r record) bool { return looksLikeURL(t.destination(r)) })
	if first < 0 {
		return nil
	}
	t.firstLine = s.records[first].line
	return t
}
