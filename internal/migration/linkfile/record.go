package linkfile

import "fmt"

// A record is a row of a table or a JSON object, before its values are understood.
type record struct {
	line  int
	cells []string
	// hidden has the values behind the cells that a workbook shows.
	hidden  []hiddenValue
	columns *columns
	// problem, unless empty, says why the cells cannot be trusted. The row is then refused.
	problem string
	// skipped, unless empty, says why this is no link at all, as in "as totals". A note lists such lines.
	skipped string
	// closedBy is the heading above the record, if that names a closed state, as "Banned links" does.
	closedBy excerpt
	// listing is set on the skipped record that ends a page of JSON.
	listing *listingSize
}

// cellAt is empty if there is no such cell.
func cellAt(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return cells[column]
}

func (r record) cell(column int) string {
	return unescapeFormula(cellAt(r.cells, column), r.columns.dialect.escaped)
}

func (r record) excerpt(f field) excerpt { return excerpt{r.line, r.text(f)} }

// text gives a field as it is written.
func (r record) text(f field) string { return r.cell(r.columns.columnOf(f)) }

// value is like text, but is empty where a database has printed a missing value as NULL.
// JSON has its own null, and in our own export a title, tag or external ID "NULL" is just that.
func (r record) value(f field) string {
	text := r.text(f)
	isOwnersText := f == fieldTitle || f == fieldTags || f == fieldExternalID
	isLiteral := r.columns.isJSON || r.columns.dialect.isOurs() && isOwnersText
	if isNull(text) && !isLiteral {
		return ""
	}
	return text
}

// isPurged reports whether the record says that its link was purged, and so needs no destination.
func (r record) isPurged() bool {
	purged, _ := parseFlag(r.text(fieldPurged))
	return purged
}

// An excerpt is some text of the file, with its line, for a message. The zero value is none.
type excerpt struct {
	line int
	text string
}

func (e excerpt) exists() bool { return e.line > 0 }

func (e excerpt) String() string { return fmt.Sprintf("%s on line %d", quote(e.text), e.line) }
