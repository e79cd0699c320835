package linkfile

import (
	"fmt"
	"slices"
	"strings"
)

// describesLink tells an object that says something of one link from an API's envelope.
func describesLink(r record) bool {
	if r.columns.has(fieldURL) || r.text(fieldShortURL) != "" {
		return true
	}
	for f := range fieldCount {
		if f.isLimit() && !isBlank(r.text(f)) {
			return true
		}
	}
	if code := r.text(fieldCode); code != "" {
		isOutcome := oneOf(strings.ToLower(code), "0 1 200 201 ok success")
		if !isOutcome || r.columns.names[r.columns.at[fieldCode][0]] != "code" {
			return true
		}
	}
	var e entry
	for f := fieldStatus; f < fieldCount; f++ {
		// An envelope has a status of its own, such as "success".
		if slices.ContainsFunc(
			r.columns.at[f],
			func(column int) bool { return !e.applyState(f, r.cell(column), dialect{}) && f != fieldStatus },
		) {
			return true
		}
	}
	return e.closedByState()
}

// A claim is the size of a whole listing, as one of its pages gives it.
type claim struct{ links, pages int }

func claimOf(r record) *claim {
	var c claim
	for i, name := range r.columns.names {
		switch {
		case !isDigits(r.cells[i]):
		case oneOf(name, "total totalcount totalitems metatotal paginationtotal paginationtotalitems statstotallinks"):
			c.links = number(r.cells[i])
		case oneOf(name, "totalpages paginationpagescount"):
			c.pages = number(r.cells[i])
		}
	}
	return &c
}

// A tally compares what the pages claim with what the file holds.
type tally struct{ claimed, held claim }

func (t *tally) add(c claim) {
	t.claimed = claim{max(t.claimed.links, c.links), max(t.claimed.pages, c.pages)}
	if c.pages > 0 {
		t.held.pages++
	}
}

func (t *tally) note() string {
	const format = "The file says that there are %d %s, but it holds %d; fetch the other pages too."
	switch {
	case t.claimed.links > t.held.links:
		return fmt.Sprintf(format, t.claimed.links, "links", t.held.links)
	case t.claimed.pages > t.held.pages:
		return fmt.Sprintf(format, t.claimed.pages, "pages", t.held.pages)
	}
	return ""
}
