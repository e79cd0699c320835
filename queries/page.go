package queries

import (
	"cmp"
	"strconv"

	"linkledger/readmodels/dashboard"
)

// Paging asks for one page of a list.
type Paging struct {
	// Cursor is the Next of the page before, or empty for the first page.
	Cursor string
	Limit  int
}

// A Page is part of a list.
type Page[T any] struct {
	Items []T
	// Next is the cursor of the page after, if there is one.
	Next string
	// Stale means that recent changes may be missing.
	Stale bool
}

// offset reads the cursor of a list that is held whole. Such a cursor is the number of items before the page.
func (p Paging) offset() (int, error) {
	offset, err := strconv.ParseUint(cmp.Or(p.Cursor, "0"), 10, 31)
	if err != nil {
		return 0, dashboard.ErrBadCursor
	}
	return int(offset), nil
}

// pageOf cuts a page from a list that is held whole. With no limit, the page is all the rest of it.
func pageOf[T any](items []T, paging Paging) (Page[T], error) {
	offset, err := paging.offset()
	items = items[min(offset, len(items)):]
	if paging.Limit == 0 || len(items) <= paging.Limit {
		return Page[T]{Items: items}, err
	}
	return Page[T]{Items: items[:paging.Limit], Next: strconv.Itoa(offset + paging.Limit)}, err
}
