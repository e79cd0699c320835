package server

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/valyala/fasthttp"
	"golang.org/x/net/http/httpguts"

	"linkledger/handlers"
	"linkledger/handlers/redirect"
	"linkledger/handlers/visitor"
)

// readVisit fills in the request, and reports whether it is a visit that net/http would read in just the same way.
func (c *fastConn) readVisit(head *fasthttp.RequestHeader, router *handlers.Router) bool {
	if !head.IsHTTP11() && string(head.Protocol()) != "HTTP/1.0" {
		return false
	}
	target, query, _ := bytes.Cut(head.RequestURI(), []byte("?"))
	path, err := url.PathUnescape(string(target))
	if err != nil {
		return false
	}
	path, isVisit := router.VisitPath(path)
	if !isVisit {
		return false
	}
	// Only this way of asking gives every line: the others drop repeats, and Transfer-Encoding: identity.
	for name, value := range head.AllInOrder() {
		line := field{name: name, value: value}
		if line.needsNetHTTP() {
			return false
		}
		c.header = append(c.header, line)
	}
	c.request = redirect.Request{
		Sender: visitor.Sender{Peer: c.place.Address, Header: &c.header},
		Method: http.MethodGet,
		Host:   string(head.Host()),
		Path:   path,
		Query:  string(query),
		Client: c,
	}
	if head.IsHead() {
		c.request.Method = http.MethodHead
	}
	return httpguts.ValidHostHeader(c.request.Host)
}

// A field is one line of a header. It points into fasthttp's buffer, which the next request overwrites.
type field struct {
	name, value []byte
}

func (f *field) is(name string) bool {
	return len(f.name) == len(name) && strings.EqualFold(string(f.name), name)
}

// needsNetHTTP is true of a line that speaks of a body, and of one that fasthttp accepts and net/http refuses.
func (f *field) needsNetHTTP() bool {
	return f.is("Content-Length") || f.is("Transfer-Encoding") || f.is("Expect") || bytes.IndexByte(f.name, ' ') >= 0
}

// A header is a visitor.Header. It gives only copies.
type header []field

// isLarge reports whether a header has more or longer lines than a browser's usually does.
func (h *header) isLarge() bool {
	const usualLines, usualLineBytes = 40, 256
	isLong := func(line field) bool { return len(line.name)+len(line.value) > usualLineBytes }
	return len(*h) > usualLines || slices.ContainsFunc(*h, isLong)
}

func (h *header) Get(name string) string {
	for i := range *h {
		if line := &(*h)[i]; line.is(name) {
			return string(line.value)
		}
	}
	return ""
}

func (h *header) Values(name string) (values []string) {
	for i := range *h {
		if line := &(*h)[i]; line.is(name) {
			values = append(values, string(line.value))
		}
	}
	return values
}
