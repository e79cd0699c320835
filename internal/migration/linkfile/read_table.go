package linkfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const sampleRecords = 100

// A grid is rows of cells whose meaning is not known yet: a sheet, or text as one delimiter cuts it.
type grid struct {
	kind      string
	delimiter string
	// sheet is the name of a workbook's sheet, and is1904 means that its dates count from that year.
	sheet  string
	is1904 bool
	// isRagged means that rows leave out the empty cells at their end.
	isRagged bool
	// sample has the first rows that can be read.
	sample []record
	read   readFunc
}

// takeSample gives what it can. A failure to read comes again when the whole file is read.
func takeSample(read readFunc) (sample []record) {
	_ = read(func(r record) error {
		if r.problem == "" && len(r.cells) <= maxColumns {
			sample = append(sample, r)
		}
		if len(sample) == sampleRecords {
			return errStopped
		}
		return nil
	})
	return sample
}

// hyperlink matches a spreadsheet's formula whose address is written out.
var hyperlink = regexp.MustCompile(`^(?i:=HYPERLINK)\( *"([^"]+)" *[,;)]`)

// cleanCells trims each cell, and takes the address out of =HYPERLINK("…").
func cleanCells(cells []string) []string {
	for i, cell := range cells {
		cells[i] = trim(cell)
		if strings.HasPrefix(cells[i], "=") && hyperlink.MatchString(cells[i]) {
			cells[i] = hyperlink.FindStringSubmatch(cells[i])[1]
		}
	}
	return cells
}

// filledWidth counts the cells up to the last that has a value.
func filledWidth(cells []string) int {
	for i, cell := range slices.Backward(cells) {
		if cell != "" {
			return i + 1
		}
	}
	return 0
}

// A table is a grid whose columns are known. A list of URLs is a table of one column.
type table struct {
	grid
	columns *columns
	mapped  mapping
	// headerLine is 0 if there is no header. firstLine is where the table begins, below any title.
	headerLine, firstLine int
	// width is the most cells that a row may have.
	width int
	note  string
}

func newTable(g grid, headerLine int, headers []string, mapped mapping) *table {
	return &table{
		grid: g, columns: newColumns(headers, mapped, false), mapped: mapped,
		headerLine: headerLine, firstLine: headerLine, width: len(headers),
	}
}

// reader refuses a table that lacks a column that the user named, or has two that could be the same field.
func (t *table) reader() (reader, error) {
	for f := range fieldCount {
		for _, column := range t.mapped[f] {
			if column != "" && t.columns.find(column) < 0 {
				return reader{}, noColumnError(f, column, t.columns.headers)
			}
		}
	}
	if t.columns.ambiguity != "" {
		return reader{}, errors.New(t.columns.ambiguity)
	}
	return reader{kind: t.kind, read: t.readRecords, columns: t.columns, note: t.note}, nil
}

// destination gives the cell that would be a record's destination in this table.
func (t *table) destination(r record) string { return cellAt(r.cells, t.columns.columnOf(fieldURL)) }

// isLink reports whether a record would be a link in this table.
func (t *table) isLink(r record) bool { return looksLikeURL(t.destination(r)) && !t.isComment(r) }

func (t *table) readRecords(yield func(record) error) error {
	var headings headings
	headings.see(1, t.sheet)
	return t.read(func(r record) error {
		switch {
		// Joined files repeat the header. It can be a heading too, as in "Links (banned)".
		case slices.Equal(r.cells, t.columns.headers):
			headings.see(r.line, t.destination(r))
			return nil
		case r.line > t.headerLine && t.isOtherHeader(r):
			return fmt.Errorf("line %d is another header (%s); import each table as a file of its own",
				r.line, quoteList(r.cells))
		case r.line >= t.firstLine && t.hasMergedCell(r):
			return fmt.Errorf("row %d has a cell that is merged with those below it; unmerge them, and fill in each",
				r.line)
		}
		return yield(t.classify(r, &headings))
	})
}

// classify tells a link from the other rows that tables have.
func (t *table) classify(r record, headings *headings) record {
	r.columns = t.columns
	r.closedBy = headings.closedBy
	if t.isRagged {
		r.cells = append(r.cells, make([]string, max(0, t.width-len(r.cells)))...)
		r.useHiddenValues(t.is1904)
	}
	hasURL := hasScheme(r.text(fieldURL))
	isAbove := r.line < t.firstLine && (t.headerLine > 0 || filledWidth(r.cells) == 1)
	switch {
	case r.problem != "" && !isAbove:
	case t.isComment(r):
		r.skipped = "as a comment"
		if !hasURL {
			headings.see(r.line, strings.Join(r.cells, " "))
		}
	// Sorting a sheet can leave links there, but a title can have an address too.
	case isAbove && hasURL && len(r.cells) == t.width:
		r.problem = "it is above the header; move it below if it is a link, and remove it if it is not"
	case isAbove:
		r.skipped = "above the table"
		headings.see(r.line, strings.Join(r.cells, " "))
	case hasURL:
		r.problem = t.shapeProblem(r)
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
	return r
}

// isComment takes any row that begins with #, unless that may be a title or a tag, as in "#1 offer".
func (t *table) isComment(r record) bool {
	isAddress := func(f field) bool { return slices.Contains(t.columns.at[f], 0) }
	return beginsWithHash(r) && (strings.HasPrefix(r.cells[0], "# ") || filledWidth(r.cells) == 1 ||
		isAddress(fieldURL) || isAddress(fieldCode) || isAddress(fieldShortURL))
}

// formulaErrors are what a spreadsheet shows for a formula that failed. A row that begins with one is no comment.
const formulaErrors = "#N/A #REF! #NAME? #VALUE! #DIV/0! #NUM! #NULL! #SPILL! #ERROR!"

func beginsWithHash(r record) bool {
	return strings.HasPrefix(cellAt(r.cells, 0), "#") && !oneOf(r.cells[0], formulaErrors)
}

func withoutComments(records []record) []record {
	return slices.DeleteFunc(slices.Clone(records), beginsWithHash)
}

// isOtherHeader recognises a row that begins a table with other columns, under which this one's would be misread.
func (t *table) isOtherHeader(r record) bool {
	isOurHeader := func(cell string) bool { return cell != "" && slices.Contains(t.columns.names, headerName(cell)) }
	namesDestination := func(cell string) bool { return fieldURL.matches(headerName(cell)) }
	return !slices.ContainsFunc(r.cells, hasScheme) && !beginsWithHash(r) && len(nonEmpty(r.cells)) > 1 &&
		slices.ContainsFunc(r.cells, isOurHeader) && slices.ContainsFunc(r.cells, namesDestination)
}

// isTotals recognises a spreadsheet's row of totals.
func isTotals(r record) bool {
	first := nonEmpty(r.cells)[0]
	hasDestination := r.text(fieldURL) != "" && r.text(fieldURL) != first
	// A purged link has no destination either, and its code could be "total".
	return oneOf(fold(first), "total totals grandtotal subtotal sum summe gesamt") && !hasDestination && !r.isPurged()
}

// secondURL matches a line such as https://a.example/,https://b.example/. It allows a URL within a query, where one is
// common.
var secondURL = regexp.MustCompile(`^[^?]*[,;|\t]"?(?i:https?)://`)

// shapeProblem says why a row's cells cannot be matched with the columns. It is empty if they can.
func (t *table) shapeProblem(r record) string {
	named := cmp.Or(filledWidth(t.columns.headers), t.width)
	switch {
	// A sheet's cells cannot slip, so one with no header is only a remark.
	case t.sheet != "":
	case t.delimiter == spaces && len(r.cells) > t.width:
		return "it is neither a comment nor a rule such as: /menu https://example.org/menu 302"
	case len(r.cells) > t.width || filledWidth(r.cells) > named:
		return fmt.Sprintf("it has %d cells, but the table has %d columns; a value that holds %q needs quotation marks",
			len(r.cells), named, t.delimiter)
	case t.width == 1 && (strings.ContainsFunc(r.cells[0], unicode.IsSpace) || secondURL.MatchString(r.cells[0])):
		return "it is not one URL; if the file has columns, give it a header, or number them so as to keep the " +
			"codes, as in --map shortUrl=1 --map url=2"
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
