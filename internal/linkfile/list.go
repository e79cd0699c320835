package linkfile

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// secondURL allows for a URL within a query, where one is common.
var secondURL = regexp.MustCompile(`^[^?]*[,;|\t]"?(?i:https?)://`)

// asList recognises a file whose lines are mostly URLs.
func asList(head string) *table {
	urls, others := 0, 0
	lines := newLineReader(strings.NewReader(head))
	for l, ok := lines.next(); ok; l, ok = lines.next() {
		switch text := strings.TrimPrefix(trim(l.text), `"`); {
		case looksLikeURL(text):
			urls++
		case text != "" && text[0] != '#':
			others++
		}
	}
	if urls == 0 || urls < others {
		return nil
	}
	return newTable("", 0, []string{"url"}, nil)
}

// checkList refuses what may be a table, whose whole rows would become destinations.
func checkList(samples []sample) error {
	for _, s := range samples {
		rows := slices.DeleteFunc(slices.Clone(s.records), func(r record) bool { return strings.HasPrefix(r.cells[0], "#") })
		if len(rows) == 0 {
			continue
		}
		first := rows[0].cells
		if filled(first) > 1 && !looksLikeURL(first[0]) || splitEvenly(rows) {
			return fmt.Errorf("the file seems to have columns (%s), but no header names the destination; give its number with --map url=N or, "+
				"if each line is one URL that holds %q, put a line that says url on top", listed(first), s.delimiter)
		}
	}
	return nil
}

// splitEvenly reports whether the lines with URLs all have the same number of cells. One line alone proves nothing.
func splitEvenly(rows []record) bool {
	var widths []int
	for _, r := range rows {
		if looksLikeURL(r.cells[0]) {
			widths = append(widths, cellsBeforeQuery(r.cells))
		}
	}
	return len(widths) > 1 && widths[0] > 1 && slices.Min(widths) == slices.Max(widths)
}

func cellsBeforeQuery(cells []string) int {
	if i := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "?") }); i >= 0 {
		return i + 1
	}
	return len(cells)
}
