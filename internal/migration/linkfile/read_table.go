package linkfile

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

// A table reads a CSV or TSV file, or a list of URLs, which is a table of one column.
type table struct {
	// delimiter is empty for a list.
	delimiter string
	// headerLine is 0 if there is no header.
	headerLine int
	columns    *columns
	mapped     mapping
	// width is the most cells that a row may have.
	width int
	// firstLine is where the table begins, below any title.
	firstLine int
	// lineWithDelimiter is the first line of a list that holds a delimiter, or 0.
	lineWithDelimiter int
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

// destination gives the cell that would be a record's destination in this table.
func (t *table) destination(r record) string {
	r.columns = t.columns
	return r.text(fieldURL)
}

// isLink reports whether a record would be a link in this table.
func (t *table) isLink(r record) bool { return looksLikeURL(t.destination(r)) }

func (t *table) read(in io.Reader, yield func(record) bool) error {
	cells := splitter{in: newTextReader(in), delimiter: t.delimiter, urlColumn: t.columns.at[fieldURL][0]}
	var headings headings
	for r := range cells.records {
		r.columns = t.columns
		r.closedBy = headings.closedBy
		hasURL := hasScheme(r.text(fieldURL))
		switch {
		// A header can be a heading too, as in "Links (banned)".
		case r.line == t.headerLine:
			headings.see(r.line, r.text(fieldURL))
			continue
		case r.line == 1 && r.problem == "" && delimiterHint(r.cells[0]+t.delimiter+"\n") != "":
			continue
		case t.isTitle(r):
			r.skipped = "above the table"
			headings.see(r.line, headingOf(r))
		case r.problem != "":
		case hasURL:
			r.problem = t.shapeProblem(r)
		case filledWidth(r.cells) == 1 && r.cells[0][0] == '#':
			headings.see(r.line, r.cells[0])
			continue
		// A second file has been joined to the first.
		case t.isHeader(r):
			if !slices.Equal(r.cells, t.columns.headers) && t.delimiter != "" {
				t = newTable(t.delimiter, r.line, r.cells, t.mapped)
				cells.urlColumn = t.columns.at[fieldURL][0]
			}
			headings.see(r.line, t.destination(r))
			continue
		case isTotals(r):
			r.skipped = "as totals"
		// Such as a row of dashes, or the fence below a pasted table.
		case fold(strings.Join(r.cells, "")) == "":
			r.skipped = "as punctuation"
		case headings.seeRow(r):
			r.skipped = "as a heading"
		default:
			r.problem = t.shapeProblem(r)
		}
		if !yield(r) {
			return nil
		}
	}
	return cells.in.err()
}

// isTitle reports whether a record above the table is a title. It may be a link instead, since sorting a sheet can
// leave some above the header. Where there is no header, a title has only one cell.
func (t *table) isTitle(r record) bool {
	return r.line < t.firstLine &&
		(!hasScheme(r.text(fieldURL)) || len(r.cells) != t.width) &&
		(t.headerLine > 0 || filledWidth(r.cells) == 1)
}

// isHeader recognises the table's header again, or one that has its columns in another order.
func (t *table) isHeader(r record) bool {
	if slices.Equal(r.cells, t.columns.headers) {
		return true
	}
	isOurHeader := func(cell string) bool { return cell != "" && slices.Contains(t.columns.names, headerName(cell)) }
	if len(r.cells) > maxColumns || !slices.ContainsFunc(r.cells, isOurHeader) {
		return false
	}
	c := newColumns(r.cells, t.mapped, false)
	for i, name := range c.names {
		if name != "" && !c.isUsed(i) && !slices.Contains(t.columns.names, name) {
			return false
		}
	}
	return c.has(fieldURL) && c.countFields() >= min(2, t.columns.countFields())
}

// isTotals recognises a spreadsheet's row of totals.
func isTotals(r record) bool {
	first := nonEmpty(r.cells)[0]
	hasDestination := r.text(fieldURL) != "" && r.text(fieldURL) != first
	// A purged link has no destination either, and its code could be "total".
	return oneOf(fold(first), "total totals grandtotal subtotal sum summe gesamt") && !hasDestination && !r.isPurged()
}

// shapeProblem says why a row's cells cannot be matched with the columns. It is empty if they can.
func (t *table) shapeProblem(r record) string {
	named := filledWidth(t.columns.headers)
	if t.headerLine == 0 {
		named = len(t.columns.headers)
	}
	if len(r.cells) > t.width || filledWidth(r.cells) > named {
		return fmt.Sprintf("it has %d cells, but the table has %d columns; a value that holds %q needs quotation marks",
			len(r.cells), named, t.delimiter)
	}
	if t.delimiter == "" && (strings.ContainsFunc(r.cells[0], unicode.IsSpace) || secondURL.MatchString(r.cells[0])) {
		return "it is not one URL; if the file has columns, give it a header or number them with --map url=N"
	}
	for _, stateColumns := range t.columns.at[firstStateField:] {
		for _, column := range stateColumns {
			if column >= len(r.cells) {
				return fmt.Sprintf("it ends before %s, which says whether the link is open", t.columns.label(column))
			}
		}
	}
	return ""
}
