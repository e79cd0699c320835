package api

import (
	"encoding/json"
	"io"
	"net/http"
	"time"

	"linkledger/domain"
	"linkledger/handlers/internal/qrcode"
	"linkledger/handlers/problem"
	"linkledger/queries"
	"linkledger/wire"
)

// A response is the answer to a request that succeeded. A handler that gives an error too has its response ignored.
type response struct {
	status int
	// body is written as JSON, unless it is a qrcode.Image, a streamedBody, a csvBody or a streamedCSV.
	body any
	etag string
	// stale means that recent changes may be missing.
	stale bool
}

// A streamedBody writes JSON that is too large to hold in memory.
type streamedBody func(io.Writer) error

// A csvBody is written as it is.
type csvBody []byte

// A streamedCSV writes a table that is too large to hold in memory.
type streamedCSV func(io.Writer) error

func (r response) write(w http.ResponseWriter) {
	problem.SetHeaders(w.Header(), r.status)
	w.Header().Set("Content-Type", "application/json")
	if r.etag != "" {
		w.Header().Set("ETag", r.etag)
	}
	if r.stale {
		w.Header().Set("Linkledger-Stale", "true")
	}
	if table, isCSV := r.body.(csvBody); isCSV {
		w.Header().Set("Content-Type", wire.CSVType)
		w.WriteHeader(r.status)
		_, _ = w.Write(table) // It fails only if the client has gone.
		return
	}
	if send, isCSV := r.body.(streamedCSV); isCSV {
		w.Header().Set("Content-Type", wire.CSVType)
		w.WriteHeader(r.status)
		problem.StreamBody(w, send)
		return
	}
	if picture, isImage := r.body.(qrcode.Image); isImage {
		w.Header().Set("Content-Type", picture.ContentType)
		w.WriteHeader(r.status)
		_, _ = w.Write(picture.Bytes) // It fails only if the client has gone.
		return
	}
	w.WriteHeader(r.status)
	if send, streamed := r.body.(streamedBody); streamed {
		problem.StreamBody(w, send)
		return
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(r.body) // It fails only if the client has gone.
}

func okResponse(body any) response { return response{status: http.StatusOK, body: body} }

func createdResponse(body any) response { return response{status: http.StatusCreated, body: body} }

// listResponse answers with a page, each of whose items is shown by show.
func listResponse[T, Shown any](page queries.Page[T], show func(T) Shown) response {
	list := wire.NewList(wire.Map(page.Items, show), page.Next)
	return response{status: http.StatusOK, body: list, stale: page.Stale}
}

// linkResponse answers with a link as it is at present, and its ETag.
func (s *server) linkResponse(status int, link domain.Link) response {
	return response{status: status, body: s.showLink(link), etag: etagOf(link.Revision)}
}

// showLink shows a link with its present status.
func (s *server) showLink(link domain.Link) wire.Link { return s.showLinkAt(link, time.Now()) }

// showLinkAt shows a link with the status that it has at a time.
func (s *server) showLinkAt(link domain.Link, at time.Time) wire.Link {
	return wire.NewLink(link, s.Queries.ShortURL(link.Code), at)
}
