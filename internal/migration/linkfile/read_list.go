package linkfile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// wholeLine, in --map url=line, says that the delimiters in a list belong to its URLs.
const wholeLine = "line"

// secondURL allows for a URL within a query, where one is common.
var secondURL = regexp.MustCompile(`^[^?]*[,;|\t]"?(?i:https?)://`)

// asList recognises a file whose lines are mostly URLs.
func asList(head string) *table {
	urls, others, first := 0, 0, 0
	lines := newLineReader(strings.NewReader(head))
	for l, ok := lines.next(); ok; l, ok = lines.next() {
		switch text := strings.TrimPrefix(trim(l.text), `"`); {
		case looksLikeURL(text):
			urls, first = urls+1, cmp.Or(first, l.number)
		case text != "" && text[0] != '#':
			others++
		}
	}
	if urls == 0 || urls < others {
		return nil
	}
	t := newTable("", 0, []string{"url"}, nil)
	t.firstLine = first
	return t
}

// isList reports whether the table has one column. A spreadsheet may have padded its header with empty cells.
func (t *table) isList() bool { return t.delimiter == "" || filled(t.columns.headers) == 1 }

// checkList refuses what may be a table, whose whole rows would become destinations.
func (t *table) checkList(samples []sample) error {
	for _, s := range samples {
		rows := slices.DeleteFunc(slices.Clone(s.records), func(r record) bool {
			return strings.HasPrefix(r.cells[0], "#") || !slices.ContainsFunc(r.cells, looksLikeURL)
		})
		cut := slices.DeleteFunc(slices.Clone(rows), func(r record) bool {
			return len(r.cells) == 1 || s.delimiter == t.delimiter && filled(r.cells) == 1
		})
		if len(cut) == 0 {
			continue
		}
		// A table may begin with a header that is not recognised, or with a row whose first cell is its code.
		opensTable := slices.ContainsFunc(s.records, func(r record) bool {
			return r.line <= rows[0].line && filled(r.cells) > 1 && !looksLikeURL(r.cells[0]) &&
				!strings.HasPrefix(r.cells[0], "#")
		})
		if opensTable && cut[0].line == rows[0].line || mostlyCut(cut, len(rows)) {
			return fmt.Errorf(
				"the file seems to have columns (%s), but no header names the destination; give its number with --map url=N or, "+
					"if each line is one URL that holds %q, give --map url=%s",
				listed(cut[0].cells),
				s.delimiter,
				wholeLine,
			)
		}
		if t.delimiter == "" {
			t.uncut = cmp.Or(t.uncut, cut[0].line)
		}
	}
	return nil
}

// mostlyCut reports whether most rows have a delimiter. One row alone proves nothing.
// Nor do queries, where delimiters are common, unless every row has the same number.
func mostlyCut(cut []record, rows int) bool {
	even := len(cut) == rows &&
		!slices.ContainsFunc(cut, func(r record) bool { return len(r.cells) != len(cut[0].cells) })
	return len(cut) > 1 && 2*len(cut) > rows &&
		(even || slices.ContainsFunc(cut, func(r record) bool { return !strings.Contains(r.cells[0], "?") }))
}

func (t *table) note() string {
	if t.uncut == 0 {
		return ""
	}
	return fmt.Sprintf(
		"Despite its delimiter, line %d was read as one URL, as are the rest; if they have columns, number them with --map url=N.",
		t.uncut,
	)
}
