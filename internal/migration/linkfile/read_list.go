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

// secondURL matches a line such as https://a.example/,https://b.example/. It allows a URL within a query, where one is
// common.
var secondURL = regexp.MustCompile(`^[^?]*[,;|\t]"?(?i:https?)://`)

// findList recognises a file whose lines are mostly URLs. Otherwise it gives nil.
func findList(head string) *table {
	list := newTable("", 0, []string{"url"}, nil)
	var urls, others int
	for l := range newTextReader(strings.NewReader(head)).lines {
		switch text := strings.TrimPrefix(trim(l.text), `"`); {
		case looksLikeURL(text):
			urls++
			list.firstLine = cmp.Or(list.firstLine, l.number)
		case text != "" && text[0] != '#':
			others++
		}
	}
	if urls == 0 || urls < others {
		return nil
	}
	return list
}

// isList reports whether the table has one column. A spreadsheet may have padded its header with empty cells.
func (t *table) isList() bool { return t.delimiter == "" || filledWidth(t.columns.headers) == 1 }

// checkList refuses a list that may really be a table. Otherwise the row https://example.org/,menu would become a link
// to all of that text.
func (t *table) checkList(samples []sample) error {
	for _, s := range samples {
		links := slices.DeleteFunc(slices.Clone(s.records), func(r record) bool {
			return isComment(r) || !slices.ContainsFunc(r.cells, looksLikeURL)
		})
		delimited := slices.DeleteFunc(slices.Clone(links), func(r record) bool {
			return len(r.cells) == 1 || s.delimiter == t.delimiter && filledWidth(r.cells) == 1
		})
		if len(delimited) == 0 {
			continue
		}
		// A table may begin with a header that is not recognised, or with a row whose first cell is its code.
		beginsAsTable := delimited[0].line == links[0].line && slices.ContainsFunc(s.records, func(r record) bool {
			return r.line <= links[0].line && filledWidth(r.cells) > 1 && !looksLikeURL(r.cells[0]) && !isComment(r)
		})
		if beginsAsTable || isMostlyDelimited(delimited, len(links)) {
			return fmt.Errorf("the file seems to have columns (%s), but no header names the destination; "+
				"give its number with --map url=N or, if each line is one URL that holds %q, give --map url=%s",
				quoteList(delimited[0].cells), s.delimiter, wholeLine)
		}
		if t.delimiter == "" {
			t.lineWithDelimiter = cmp.Or(t.lineWithDelimiter, delimited[0].line)
		}
	}
	return nil
}

func isComment(r record) bool { return strings.HasPrefix(r.cells[0], "#") }

// isMostlyDelimited reports whether most links have a delimiter. One alone proves nothing. Nor do delimiters in
// queries, as in ?ids=1,2,3, unless every link has the same number of them.
func isMostlyDelimited(delimited []record, links int) bool {
	differsInWidth := func(r record) bool { return len(r.cells) != len(delimited[0].cells) }
	isCutBeforeQuery := func(r record) bool { return !strings.Contains(r.cells[0], "?") }
	allAlike := len(delimited) == links && !slices.ContainsFunc(delimited, differsInWidth)
	return len(delimited) > max(1, links/2) && (allAlike || slices.ContainsFunc(delimited, isCutBeforeQuery))
}

func (t *table) note() string {
	if t.lineWithDelimiter == 0 {
		return ""
	}
	return fmt.Sprintf("Despite its delimiter, line %d was read as one URL, as are the rest; "+
		"if they have columns, number them with --map url=N.", t.lineWithDelimiter)
}
