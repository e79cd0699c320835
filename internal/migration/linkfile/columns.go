package linkfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// columns say where a table, or a JSON object, has each field.
type columns struct {
	headers []string
	// names are the headers, folded.
	names   []string
	at      [fieldCount][]int
	dialect dialect
	isJSON  bool
	// codeMapped means that the user chose the code's column.
	codeMapped bool
	// codeIsPath means that the code's column was chosen for its leading slashes.
	codeIsPath bool
	// doubt says why the columns cannot be used, if two could be the same field.
	doubt string
}

func newColumns(headers []string, mapped mapping, isJSON bool) *columns {
	c := &columns{headers: headers, isJSON: isJSON, codeMapped: mapped[fieldCode] != ""}
	for _, header := range headers {
		c.names = append(c.names, headerName(header))
	}
	c.dialect = dialectOf(c.names, isJSON)
	for f, column := range mapped {
		if i := c.find(column); i >= 0 {
			c.at[f] = []int{i}
		}
	}
	_, chosen := mapped[fieldCode]
	if i := c.find(c.dialect.codeHeader); i >= 0 && !chosen && !c.used(i) {
		c.at[fieldCode] = []int{i}
	}
	// In a spreadsheet, "Owner" is more likely a person to ask than an account.
	_, ownerChosen := mapped[fieldOwner]
	if i := slices.Index(c.names, fieldOwner.String()); i >= 0 && c.dialect.ours() && !ownerChosen && !c.used(i) {
		c.at[fieldOwner] = []int{i}
	}
	for f := range fieldCount {
		// Naming one column of a state must not open the links that another closes.
		if column, named := mapped[f]; !named && !c.has(f) || column != "" && f.isState() {
			c.guess(f)
		}
	}
	return c
}

// headerName drops a remark, as in "Created (UTC)", unless it tells one URL from another, as in "URL (short)".
func headerName(header string) string {
	if name, ok := detailName(header); ok {
		return name
	}
	name := fold(header)
	before, _, _ := strings.Cut(header, "(")
	if before == header || fieldURL.rank(name) >= 0 || fieldShortURL.rank(name) >= 0 {
		return name
	}
	return fold(before)
}

// find gives the column that the user means, or -1.
func (c *columns) find(column string) int {
	if n, err := strconv.Atoi(column); err == nil && n >= 1 && n <= len(c.headers) {
		return n - 1
	}
	if i := slices.Index(c.headers, column); column != "" && i >= 0 {
		return i
	}
	name := fold(column)
	if name == "" {
		return -1
	}
	if i := slices.IndexFunc(c.headers, func(header string) bool { return fold(header) == name }); i >= 0 {
		return i
	}
	return slices.Index(c.names, name)
}

func (c *columns) guess(f field) {
	var best []int
	bestRank := 0
	for i, name := range c.names {
		switch rank := f.rank(name); {
		case rank < 0 || c.used(i):
		case f.isState() || len(best) > 0 && rank == bestRank:
			best = append(best, i)
		case len(best) == 0 || rank < bestRank:
			best, bestRank = []int{i}, rank
		}
	}
	if len(best) > 1 && !f.isState() {
		if f <= fieldShortURL || f.isLimit() {
			c.doubt = fmt.Sprintf("columns %d (%s) and %d (%s) could both be the %s; choose with --map %s=COLUMN",
				best[0]+1, shown(c.headers[best[0]]), best[1]+1, shown(c.headers[best[1]]), f, f)
		}
		best = best[:1]
	}
	c.at[f] = append(c.at[f], best...)
}

func (c *columns) has(f field) bool { return len(c.at[f]) > 0 }

func (c *columns) used(column int) bool {
	return slices.ContainsFunc(c.at[:], func(at []int) bool { return slices.Contains(at, column) })
}

// known counts the fields that have a column.
func (c *columns) known() int {
	n := 0
	for f := range fieldCount {
		if c.has(f) {
			n++
		}
	}
	return n
}

// label names a column in a message.
func (c *columns) label(column int) string {
	if c.headers[column] == "" {
		return "column " + strconv.Itoa(column+1)
	}
	return shown(c.headers[column])
}
