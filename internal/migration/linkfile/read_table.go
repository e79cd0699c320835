package linkfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// A table is the layout of a CSV or TSV file, or of a list of URLs, which is a table of one column.
type table struct {
	delimiter string
	// headerLine is 0 if there is no header.
	headerLine int
	columns    *columns
	mapped     mapping
	// width is the most cells that a row may have.
	width int
	// firstLine is where the table begins, below any title.
	firstLine int
	// uncut is the first line of a list that holds a delimiter, or 0.
	uncut int
}

func newTable(delimiter string, headerLine int, headers []string, mapped mapping) *table {
	if len(headers) == 1 {
		delimiter = ""
	}
	return &table{
		delimiter:  delimiter,
		headerLine: headerLine,
		columns:    newColumns(headers, mapped, false),
		mapped:     mapped,
		width:      len(headers),
		firstLine:  headerLine,
	}
}

func (t *table) kind() string {
	switch t.delimiter {
	case "":
		return "list of URLs"
	case "\t":
		return "TSV"
	}
	return "CSV"
}

func (t *table) beats(other *table) bool {
	mine, theirs := t.columns.known(), other.columns.known()
	return mine > theirs || mine == theirs && len(t.columns.headers) > len(other.columns.headers)
}

func (t *table) destination(r record) string {
	r.columns = t.columns
	return r.text(fieldURL)
}

// measure learns from the first rows what the header does not say.
func (t *table) measure(s sample) {
	var widths []int
	var links []record
	long, short := map[string]bool{}, map[string]bool{}
	for _, r := range s.records {
		if r.columns = t.columns; r.line > t.headerLine && looksLikeURL(t.destination(r)) {
			widths, links = append(widths, len(r.cells)), append(links, r)
			long[domainOf(r.text(fieldURL))], short[domainOf(r.text(fieldShortURL))] = true, true
		}
	}
	// Some programs end every row but the header with a delimiter.
	if len(widths) > 0 {
		t.width = max(t.width, slices.Min(widths))
	}
	// Of "url" and "link", the one that keeps to a single host is the short one.
	at, names := &t.columns.at, t.columns.names
	if len(t.mapped) == 0 && len(long) == 1 && len(short) > 1 && !short[""] && names[at[fieldURL][0]] == "url" &&
		names[at[fieldShortURL][0]] == "link" {
		at[fieldURL], at[fieldShortURL] = at[fieldShortURL], at[fieldURL]
	}
	t.columns.learn(links, t.mapped)
}

func (t *table) check() error {
	for f := range fieldCount {
		if column := t.mapped[f]; column != "" && t.columns.find(column) < 0 {
			return noColumn(f, column, t.columns.headers)
		}
	}
	if t.columns.doubt != "" {
		return errors.New(t.columns.doubt)
	}
	return nil
}

func (t *table) read(in io.Reader, yield func(record) bool) error {
	cells := splitter{lines: newLineReader(in), delimiter: t.delimiter, destination: t.columns.at[fieldURL][0]}
	var headings section
	for r, ok := cells.next(); ok; r, ok = cells.next() {
		r.columns, r.under = t.columns, headings.closedBy
		isLink := hasScheme(t.destination(r))
		switch {
		case r.line == t.headerLine:
			// As in "Links (banned)".
			headings.see(r.line, t.destination(r))
			continue
		case r.line == 1 && r.problem == "" && delimiterHint(r.cells[0]+t.delimiter+"\n") != "":
			continue
		// Sorting a sheet can leave links above the header.
		case r.line < t.firstLine && (!isLink || len(r.cells) != t.width) && (t.headerLine > 0 || filled(r.cells) == 1):
			r.aside = "above the table"
			headings.see(r.line, headingOf(r))
		case r.problem != "":
		case isLink:
			r.problem = t.misfit(r)
		case filled(r.cells) == 1 && r.cells[0][0] == '#':
			headings.see(r.line, r.cells[0])
			continue
		case t.isHeader(r):
			if !slices.Equal(r.cells, t.columns.headers) && t.delimiter != "" {
				t = newTable(t.delimiter, r.line, r.cells, t.mapped)
				cells.destination = t.columns.at[fieldURL][0]
			}
			headings.see(r.line, t.destination(r))
			continue
		case isTotals(r):
			r.aside = "as totals"
		// Such as a row of dashes, or the fence below a pasted table.
		case fold(strings.Join(r.cells, "")) == "":
			r.aside = "as punctuation"
		case headings.seeRow(r):
			r.aside = "as a heading"
		default:
			r.problem = t.misfit(r)
		}
		if !yield(r) {
			return nil
		}
	}
	return cells.lines.err()
}

// isHeader recognises the header of a second file joined to the first. Its columns may be in another order.
func (t *table) isHeader(r record) bool {
	if slices.Equal(r.cells, t.columns.headers) {
		return true
	}
	if len(r.cells) > maxColumns ||
		!slices.ContainsFunc(
			r.cells, func(cell string) bool { return slices.Contains(t.columns.names, headerName(cell)) && cell != "" },
		) {
		return false
	}
	c := newColumns(r.cells, t.mapped, false)
	for i, name := range c.names {
		if name != "" && !c.used(i) && !slices.Contains(t.columns.names, name) {
			return false
		}
	}
	return c.has(fieldURL) && c.known() >= min(2, t.columns.known())
}

func isTotals(r record) bool {
	first := values(r.cells)[0]
	url := r.text(fieldURL)
	// A purged link has no destination either, and its code could be "total".
	purged, _ := parseFlag(r.text(fieldPurged))
	return oneOf(fold(first), "total totals grandtotal subtotal sum summe gesamt") && (url == "" || url == first) &&
		!purged
}

// misfit says why a row's cells cannot be matched with the columns, if they cannot.
func (t *table) misfit(r record) string {
	headers := t.columns.headers
	named := filled(headers)
	if t.headerLine == 0 {
		named = len(headers)
	}
	if len(r.cells) > t.width || filled(r.cells) > named {
		return fmt.Sprintf(
			"it has %d cells, but the table has %d columns; a value that holds %q needs quotation marks",
			len(r.cells), named, t.delimiter,
		)
	}
	if t.delimiter == "" && (strings.ContainsFunc(r.cells[0], unicode.IsSpace) || secondURL.MatchString(r.cells[0])) {
		return "it is not one URL; if the file has columns, give it a header or number them with --map url=N"
	}
	for f := fieldStatus; f < fieldCount; f++ {
		for _, column := range t.columns.at[f] {
			if column >= len(r.cells) {
				return fmt.Sprintf("it ends before %s, which says whether the link is open", t.columns.label(column))
			}
		}
	}
	return ""
}
