package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strconv"

	"linkledger/handlers/problem"
	"linkledger/readmodels/dashboard"
)

type response struct {
	status int
	body   any
	etag   string
	stale  bool
}

func (r response) write(w http.ResponseWriter) {
	problem.SetHeaders(w.Header(), r.status)
	w.Header().Set("Content-Type", "application/json")
	if r.etag != "" {
		w.Header().Set("ETag", r.etag)
	}
	if r.stale {
		w.Header().Set("Linkledger-Stale", "true")
	}
	w.WriteHeader(r.status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r.body) // It fails only if the client has gone.
}

type listJSON[T any] struct {
	Items      []T     `json:"items"`
	NextCursor *string `json:"nextCursor"`
}

func listResponse[T, J any](page dashboard.Page[T], toJSON func(T) J) response {
	return response{
		status: http.StatusOK,
		body:   listJSON[J]{Items: showAll(page.Items, toJSON), NextCursor: orNull(page.Next)},
		stale:  page.Stale,
	}
}

// showAll gives an empty array, never null, for no items.
func showAll[T, J any](items []T, toJSON func(T) J) []J {
	shown := make([]J, len(items))
	for i, item := range items {
		shown[i] = toJSON(item)
	}
	return shown
}

// pageOf cuts a page from a short list that is held whole. Its cursor is an offset.
func pageOf[T any](r request, items []T) (dashboard.Page[T], error) {
	limit, from, err := r.offsetPaging()
	items = items[min(from, len(items)):]
	if len(items) > limit {
		return dashboard.Page[T]{Items: items[:limit], Next: strconv.Itoa(from + limit)}, err
	}
	return dashboard.Page[T]{Items: items}, err
}

func (r request) offsetPaging() (limit, from int, err error) {
	offset, err := strconv.ParseUint(cmp.Or(r.parameter("cursor"), "0"), 10, 31)
	if err != nil {
		return 0, 0, dashboard.ErrBadCursor
	}
	limit, err = r.limit()
	return limit, int(offset), err
}

// orNull makes a zero value null in JSON.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
