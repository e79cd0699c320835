package linkfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"linkledger/wire"
)

// columns say where a table, or a JSON object, has each field.
type columns struct {
	headers []string
	// names are the headers, folded.
	names []string
	// at gives each field's columns. Only a state, and fieldIgnored, can have more than one.
	at      [fieldCount][]int
	dialect dialect
	isJSON  bool
	// unused are the columns that no field has.
	unused []int
	// codeMapped means that the user chose the code's column.
	codeMapped bool
	// codeIsPath means that the code's column was chosen for its leading slashes.
	codeIsPath bool
	// ambiguity says why the columns cannot be used, if two could be the same field.
	ambiguity string
}

// newColumns gives each field the column that the user named, else the one that the product uses, else the best match.
func newColumns(headers []string, mapped mapping, isJSON bool) *columns {
	names := wire.Map(headers, headerName)
	c := &columns{
		headers:    headers,
		names:      names,
		dialect:    dialectOf(names, isJSON),
		isJSON:     isJSON,
		codeMapped: mapped.column(fieldCode) != "",
	}
	for f, named := range mapped {
		for _, column := range named {
			c.use(f, c.find(column))
		}
	}
	for f, name := range c.dialect.headers {
		if i := slices.Index(c.names, fold(name)); (!mapped.has(f) || f == fieldIgnored) && !c.isUsed(i) {
			c.use(f, i)
		}
	}
	for f := range fieldCount {
		// Naming one column of a state must not open the links that another closes, so look for those too.
		if !mapped.has(f) && !c.has(f) || f.isState() && mapped.column(f) != "" || f == fieldIgnored {
			c.matchHeaders(f)
		}
	}
	for i := range headers {
		if !c.isUsed(i) {
			c.unused = append(c.unused, i)
		}
	}
	isVague := func(f field) bool { return oneOf(c.nameOf(f), vagueHeaders) && !mapped.has(f) }
	if isVague(fieldURL) && isVague(fieldShortURL) && !c.has(fieldCode) {
		c.ambiguity = c.bothHoldURLs(c.columnOf(fieldShortURL))
	}
	return c
}

// use gives a field one more column, unless that is -1.
func (c *columns) use(f field, column int) {
	if column >= 0 {
		c.at[f] = append(c.at[f], column)
	}
}

func (c *columns) bothHoldURLs(other int) string {
	return fmt.Sprintf("%s and %s both hold URLs; name the destination with --map url=COLUMN and, "+
		"if the other has the short URLs, that one with --map shortUrl=COLUMN",
		c.label(c.columnOf(fieldURL)), c.label(other))
}

// headerName folds a header. It drops a remark, as in "Created (UTC)", unless that tells one URL from another, as in
// "URL (short)".
func headerName(header string) string {
	header = asUTF8(header)
	// meta.validUntil is read as validUntil, if that is a state, a limit or a count of clicks.
	outer, inner, isNested := strings.Cut(header, ".")
	mayBeNested := func(f field) bool { return f.isState() && f != fieldBlocks || f.isLimit() || f == fieldClicks }
	if isNested && !oneOf(fold(outer), otherThings) && hasName(fold(inner), mayBeNested) {
		return fold(inner)
	}
	name := fold(header)
	beforeRemark, _, hasRemark := strings.Cut(header, "(")
	if !hasRemark || fieldURL.matches(name) || fieldShortURL.matches(name) {
		return name
	}
	return fold(beforeRemark)
}

// find gives the column that the user means by a number or a header, or -1. The closest spelling wins.
func (c *columns) find(column string) int {
	if n, err := strconv.Atoi(column); err == nil && n >= 1 && n <= len(c.headers) {
		return n - 1
	}
	name := fold(column)
	if exact := slices.Index(c.headers, column); exact >= 0 && column != "" {
		return exact
	}
	return slices.IndexFunc(c.headers, func(header string) bool { return name != "" && fold(asUTF8(header)) == name })
}

// matchHeaders gives a field the unused column whose header is surest to mean it. A state gets every one that may.
func (c *columns) matchHeaders(f field) {
	takesAll := f.isState() || f == fieldIgnored
	var best []int
	bestRank := 0
	for i, name := range c.names {
		switch rank := f.rank(name); {
		case rank == noMatch || c.isUsed(i):
		case takesAll || len(best) > 0 && rank == bestRank:
			best = append(best, i)
		case len(best) == 0 || rank < bestRank:
			best, bestRank = []int{i}, rank
		}
	}
	if len(best) > 1 && !takesAll {
		if f.isAddress() || f.isLimit() {
			c.ambiguity = fmt.Sprintf("columns %d (%s) and %d (%s) could both be the %s; choose with --map %s=COLUMN",
				best[0]+1, quote(c.headers[best[0]]), best[1]+1, quote(c.headers[best[1]]), f, f)
		}
		best = best[:1]
	}
	c.at[f] = append(c.at[f], best...)
}

func (c *columns) has(f field) bool { return len(c.at[f]) > 0 }

// hasCodes reports whether a column has codes, alone or in short URLs.
func (c *columns) hasCodes() bool { return c.has(fieldCode) || c.has(fieldShortURL) }

// nameOf gives the folded header of a field's column. It is empty if there is none.
func (c *columns) nameOf(f field) string { return cellAt(c.names, c.columnOf(f)) }

// columnOf gives a field's first column, or -1.
func (c *columns) columnOf(f field) int {
	if !c.has(f) {
		return -1
	}
	return c.at[f][0]
}

// fieldOf gives the field that has a column, or -1.
func (c *columns) fieldOf(column int) field {
	return field(slices.IndexFunc(c.at[:], func(at []int) bool { return slices.Contains(at, column) }))
}

func (c *columns) isUsed(column int) bool { return c.fieldOf(column) >= 0 }

// countRead counts the columns that are read.
func (c *columns) countRead() int { return len(c.headers) - len(c.unused) - len(c.at[fieldIgnored]) }

// label names a column in a message.
func (c *columns) label(column int) string {
	if c.headers[column] == "" {
		return "column " + strconv.Itoa(column+1)
	}
	return quote(c.headers[column])
}
