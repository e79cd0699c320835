package linkfile

// A record is a row of a table or a JSON object, before its values are understood.
type record struct {
	line    int
	cells   []string
	columns *columns
	// problem, unless empty, says why there are no cells to trust.
	problem string
	// aside, unless empty, says why it is no link at all, for a note.
	aside string
	// under is the heading above it, if that names a closed state.
	under sighting
	// claim is set for the aside that ends a page of JSON.
	claim *claim
}

func (r record) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return unguard(r.cells[column], r.columns.dialect.guarded)
}

// text gives a field as it is written.
func (r record) text(f field) string {
	if !r.columns.has(f) {
		return ""
	}
	return r.cell(r.columns.at[f][0])
}

// value is text, except that NULL is empty. Our own files and JSON can say NULL only as a word.
func (r record) value(f field) string {
	text := r.text(f)
	if isNull(text) && !r.columns.isJSON && (!r.columns.dialect.ours() || f != fieldTitle && f != fieldTags) {
		return ""
	}
	return text
}
