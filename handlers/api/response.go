package api

import (
	"encoding/json"
	"net/http"

	"linkledger/handlers/problem"
	"linkledger/queries"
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

func listResponse[T, J any](page queries.Page[T], toJSON func(T) J) response {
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

// orNull makes a zero value null in JSON.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
