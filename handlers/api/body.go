package api

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"unicode/utf8"

	"linkledger/handlers/admission"
	"linkledger/handlers/problem"
	"linkledger/wire"
)

const (
	maxBodyBytes     = 128 << 10
	maxBulkBodyBytes = 16 << 20
)

// withBody makes the handler of a route whose body is a T, one of wire's requests.
func withBody[T any](handle func(context.Context, request, T) (response, error)) handler {
	return func(ctx context.Context, r request) (response, error) {
		var input T
		if err := decodeBody(r, &input); err != nil {
			return response{}, err
		}
		return handle(ctx, r, input)
	}
}

// withReason makes the handler of a route that takes only a reason.
// Some clients cannot give a DELETE a body, so there the reason may be in the query instead.
func withReason(handle func(ctx context.Context, r request, reason string) (response, error)) handler {
	return func(ctx context.Context, r request) (response, error) {
		input := wire.Reason{Reason: r.parameter("reason")}
		if err := decodeBody(r, &input); err != nil {
			return response{}, err
		}
		return handle(ctx, r, input.Reason)
	}
}

// decodeBody reads the request's JSON object into a struct. An empty or null body is an empty object.
func decodeBody[T any](r request, into *T) error {
	text, err := r.readBody()
	switch {
	case err != nil:
		return err
	case isEmptyBody(text):
		text = []byte("{}")
	case !utf8.Valid(text):
		return malformed("", "the body is not UTF-8")
	case !json.Valid(text):
		return notJSON(text)
	}
	return decodeObject(text, into)
}

func isEmptyBody(text []byte) bool { return len(text) == 0 || string(text) == "null" }

const byteOrderMark = "\ufeff"

// readBody gives the request's body, without a byte order mark or outer space.
func (r request) readBody() ([]byte, error) {
	if r.body != nil {
		return r.body, nil
	}
	limit, read := int64(maxBodyBytes), io.ReadAll
	if r.route.bulk {
		limit, read = maxBulkBodyBytes, r.readBulk
	}
	if r.ContentLength > limit {
		admission.CloseIfUnread(r.writer, r.Request)
		return nil, tooLarge(limit, "bytes")
	}
	text, err := read(http.MaxBytesReader(r.writer, r.Body, limit))
	if err != nil {
		admission.CloseIfUnread(r.writer, r.Request)
	}
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, tooLarge(limit, "bytes")
	case errors.As(err, new(*problem.Problem)):
		return nil, err
	case err != nil:
		return nil, malformed("", "the body did not arrive whole, or in time")
	}
	return bytes.TrimSpace(bytes.TrimPrefix(text, []byte(byteOrderMark))), nil
}

func notJSON(text []byte) error {
	syntaxErr := json.Unmarshal(text, new(json.RawMessage))
	return malformed("", fmt.Sprint("the body is not JSON: ", syntaxErr))
}

func tooLarge(limit int64, unit string) error {
	return problem.New(http.StatusRequestEntityTooLarge, "body-too-large", "",
		fmt.Sprintf("the body is larger than the limit of %d %s", limit, unit))
}
