package linkfile

import "strings"

// describesLink tells an object that says something of one link from an API's envelope.
func describesLink(r record) bool {
	code := r.text(fieldCode)
	isAPIStatus := r.columns.nameOf(fieldCode) == "code" && oneOf(strings.ToLower(code), "0 1 200 201 ok success")
	if r.columns.has(fieldURL) || r.text(fieldShortURL) != "" || code != "" && !isAPIStatus {
		return true
	}
	var row mappedRow
	for f := range fieldCount {
		for _, column := range r.columns.at[f] {
			hasLimit := f.isLimit() && !isBlank(r.cell(column))
			hasUnknownState := f.isState() && !row.applyState(f, r.cell(column), dialect{})
			// An envelope has a status of its own, such as "success".
			if hasLimit || hasUnknownState && f != fieldStatus {
				return true
			}
		}
	}
	return row.closedByState()
}

// namesClosedGroup recognises a page such as {"name": "Banned", "links": […]}.
func namesClosedGroup(r record) bool {
	for i, key := range r.columns.headers {
		if oneOf(fold(key), "name title label group folder category section") && namesClosedState(r.cells[i]) {
			return true
		}
	}
	return false
}

// A listingSize is the size of an API's whole listing. Each count is 0 if it is not known.
type listingSize struct{ links, pages int }

// listingSizeOf gives the size that a page claims for its listing.
func listingSizeOf(r record) *listingSize {
	var size listingSize
	for i, name := range r.columns.names {
		switch {
		case !isDigits(r.cells[i]):
		case oneOf(name, "total totalcount totalitems metatotal paginationtotal paginationtotalitems statstotallinks"):
			size.links = number(r.cells[i])
		case oneOf(name, "totalpages paginationpagescount"):
			size.pages = number(r.cells[i])
		}
	}
	return &size
}
