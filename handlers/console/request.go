package console

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"linkledger/domain"
	"linkledger/handlers/problem"
	"linkledger/queries"
)

const maxFormBytes = 256 << 10

var (
	errFormTooLarge = problem.New(http.StatusRequestEntityTooLarge, "body-too-large", "",
		fmt.Sprintf("the form is larger than the limit of %d KiB; go back and shorten it", maxFormBytes>>10))
	errFormMalformed = problem.New(http.StatusBadRequest, "malformed", "",
		"the form did not arrive whole; go back and send it again")
)

// A request is one from a browser, with its caller if someone is signed in.
type request struct {
	*http.Request
	writer http.ResponseWriter
	session
	caller domain.Caller
	// zone is the one in which times are shown.
	zone *time.Location
	// form is what was posted or, for a GET, the query.
	form *form
	// overTLS means that the browser is known to use TLS, whatever its headers say.
	overTLS bool
}

// readForm reads the body of a posted form.
func (r *request) readForm() error {
	if r.ContentLength > maxFormBytes {
		return errFormTooLarge
	}
	r.Body = http.MaxBytesReader(r.writer, r.Body, maxFormBytes)
	err := r.ParseForm()
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return errFormTooLarge
	case err != nil:
		return errFormMalformed
	}
	r.form = newForm(formName(r.PostForm.Get("form")), r.PostForm)
	r.form.setPasswordAside()
	return nil
}

// pathAndQuery gives the request's address under the console's root.
func (r *request) pathAndQuery() string { return strings.TrimPrefix(r.URL.RequestURI(), "/console") }

func (r *request) parameter(name string) string { return strings.TrimSpace(r.URL.Query().Get(name)) }

func (r *request) paging(limit int) queries.Paging {
	return queries.Paging{Cursor: r.parameter("cursor"), Limit: limit}
}

// hasLeft reports whether the browser has closed the connection.
func (r *request) hasLeft() bool { return r.Context().Err() != nil }
