package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

const (
	maxBodyBytes     = 128 << 10
	maxBulkBodyBytes = 16 << 20
)

// An object is a JSON object being read field by field. Unlike json.Unmarshal it
// refuses a repeated field and one in the wrong case, and its errors name the field.
type object struct {
	fields map[string]json.RawMessage
	given  []string
	known  []string
	err    error
}

// readBody gives the request's body, without a byte order mark or outer space.
func (r request) readBody(limit int64) ([]byte, error) {
	tooLarge := problem.New(
		http.StatusRequestEntityTooLarge,
		"body-too-large",
		"",
		fmt.Sprintf("the body is larger than the limit of %d bytes", limit),
	)
	if r.ContentLength > limit {
		r.writer.Header().Set("Connection", "close")
		return nil, tooLarge
	}
	text, err := io.ReadAll(http.MaxBytesReader(r.writer, r.Body, limit))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, tooLarge
	case err != nil:
		return nil, malformed("", "the body did not arrive whole, or in time")
	}
	return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\ufeff"))), nil
}

// body reads the request's JSON object. An empty or null body is an empty object.
func (r request) body(limit int64) *object {
	text, err := r.readBody(limit)
	switch {
	case err != nil:
		return &object{err: err}
	case len(text) == 0 || string(text) == "null":
		return &object{}
	case !utf8.Valid(text):
		return &object{err: malformed("", "the body is not UTF-8")}
	}
	if !json.Valid(text) {
		return &object{
			err: malformed("", fmt.Sprint("the body is not JSON: ", json.Unmarshal(text, new(json.RawMessage)))),
		}
	}
	return parseObject(text)
}

// parseObject splits valid JSON into its fields.
func parseObject(text []byte) *object {
	decoder := jsontext.NewDecoder(
		bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true),
	)
	if open, _ := decoder.ReadToken(); open.Kind() != '{' {
		return &object{err: malformed("", "expected a JSON object")}
	}
	o := &object{fields: map[string]json.RawMessage{}}
	// Past this many, one of them is unknown, and the rest need not be held in memory to say so.
	const maxFields = 64
	for decoder.PeekKind() == '"' && len(o.given) < maxFields {
		token, _ := decoder.ReadToken()
		name := token.String()
		value, err := decoder.ReadValue()
		if _, repeated := o.fields[name]; repeated || err != nil {
			return &object{err: malformed(name, fmt.Sprintf("the field %.64q is given twice", name))}
		}
		o.fields[name], o.given = bytes.Clone(value), append(o.given, name)
	}
	return o
}

// field reads a field, giving nil if it is absent and the zero value if it is null.
func field[T any](o *object, name, kind string) *T {
	o.known = append(o.known, name)
	raw, given := o.fields[name]
	if !given {
		return nil
	}
	var value T
	if json.Unmarshal(raw, &value) != nil {
		o.fail(problem.New(http.StatusBadRequest, "field-mistyped", name, name+" must be "+kind))
	}
	return &value
}

func (o *object) text(name string) *string { return field[string](o, name, "a string") }

func (o *object) texts(name string) *[]string { return field[[]string](o, name, "an array of strings") }

func (o *object) flag(name string) bool { return orZero(field[bool](o, name, "true or false")) }

func (o *object) time(name string) *time.Time {
	text := field[*string](o, name, "a string holding an RFC 3339 time")
	if text == nil {
		return nil
	}
	if *text == nil {
		return &time.Time{}
	}
	parsed, err := domain.ParseTime(name, **text)
	o.fail(err)
	return &parsed
}

func (o *object) fail(err error) {
	if o.err == nil {
		o.err = err
	}
}

// finish gives the first fault, counting any field that nobody asked for.
func (o *object) finish() error {
	for _, name := range o.given {
		if !slices.Contains(o.known, name) {
			return unknown("field", name, o.known)
		}
	}
	return o.err
}

func unknown(what, name string, known []string) *problem.Problem {
	name = strings.ToValidUTF8(name[:min(len(name), 64)], "")
	detail := fmt.Sprintf("unknown %s %q; ", what, name)
	if len(known) == 0 {
		detail += "this route takes none"
	} else {
		detail += "the known ones are " + strings.Join(known, ", ")
	}
	return problem.New(http.StatusBadRequest, domain.Cause(what+"-unknown"), name, detail)
}

func malformed(field, detail string) *problem.Problem {
	return problem.New(http.StatusBadRequest, "malformed", field, detail)
}

func orZero[T any](pointer *T) T {
	if pointer == nil {
		var zero T
		return zero
	}
	return *pointer
}
