// Package redirect answers visits to short links.
package redirect

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/time/rate"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/handlers/pages"
	"linkledger/handlers/problem"
	"linkledger/handlers/visitor"
	"linkledger/readmodels/resolution"
)

// A Resolver gives a link's state, domain.ErrLinkNotFound, or another error if it cannot tell.
type Resolver interface {
	Resolve(ctx context.Context, code domain.Code) (resolution.Answer, error)
}

// An Observer is told of every visit. The source is empty when nothing was looked up or found out.
type Observer interface {
	Visit(source resolution.Source, status int, took time.Duration)
}

// A Recorder takes clicks. It must never block.
type Recorder interface {
	Record(visit clicks.Visit)
}

// Config is what the handler needs.
type Config struct {
	Resolver Resolver
	Observer Observer
	// Recorder is nil when clicks are not counted.
	Recorder Recorder
	Proxies  visitor.Proxies
	Pages    *pages.Pages
	Logger   *slog.Logger
	BaseURL  string
	Contact  string
}

type handler struct {
	Config
	// An outage fails every visit; one line in a while says as much as one each.
	failures rate.Sometimes
}

// New makes the handler of /{code} and /{code}+.
func New(config Config) http.Handler {
	return &handler{Config: config, failures: rate.Sometimes{Interval: 10 * time.Second}}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	source, status := h.answer(w, r)
	h.Observer.Visit(source, status, time.Since(began))
}

func (h *handler) answer(w http.ResponseWriter, r *http.Request) (resolution.Source, int) {
	code, preview, ok := parsePath(r.URL.Path)
	if !ok {
		return "", h.fail(w, r, domain.ErrLinkNotFound)
	}
	answer, err := h.Resolver.Resolve(r.Context(), code)
	if err != nil {
		return answer.Source, h.fail(w, r, err)
	}
	link, now := answer.Link, time.Now()
	view := pages.View{Code: link.Code, Status: link.Status(now), Contact: h.Contact}
	status := problem.VisitStatus(view.Status, link.Permanent)
	switch {
	case view.Status == domain.StatusBlocked:
		view.Blocks = link.Blocks
		w.Header().Set("Link", "<"+h.BaseURL+`/>; rel="blocked-by"`)
		h.Pages.Write(w, status, pages.Blocked, view)
	case view.Status != domain.StatusActive:
		h.Pages.Write(w, status, pages.Gone, view)
	case preview:
		status, view.Title, view.Destination, view.Host = http.StatusOK, link.Title, link.URL, link.URL.Host()
		h.Pages.Write(w, status, pages.Preview, view)
	default:
		// Set by hand: http.Redirect may rewrite a URL, and sends a body.
		w.Header().Set("Location", string(link.URL))
		w.Header().Set("Cache-Control", cacheControl(answer, now))
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.WriteHeader(status)
		if r.Method == http.MethodGet && h.Recorder != nil {
			h.record(r, link, now)
		}
	}
	return answer.Source, status
}

func (h *handler) record(r *http.Request, link *domain.Link, now time.Time) {
	h.Recorder.Record(clicks.Visit{
		ID: uuid.New(), Code: link.Code, Owner: link.Owner, Revision: link.Revision, Time: now,
		Address: h.Proxies.Address(r), StatedCountry: clip(h.Proxies.Country(r)), UserAgent: clip(r.UserAgent()), Referrer: clip(r.Referer()),
	})
}

// clip bounds what a header can occupy in the buffer. It copies, since a slice would keep the whole alive.
func clip(header string) string {
	const limit = 512
	if len(header) > limit {
		return strings.Clone(header[:limit])
	}
	return header
}

// cacheControl lets a browser keep a permanent redirect, but never past the link's expiry or the takedown budget.
func cacheControl(answer resolution.Answer, now time.Time) string {
	keep := answer.FreshFor
	if expiry := answer.Link.ExpiresAt; !expiry.IsZero() {
		keep = min(keep, expiry.Sub(now))
	}
	if !answer.Link.Permanent || keep < time.Second {
		return "no-store"
	}
	return "private, must-revalidate, max-age=" + strconv.Itoa(int(keep/time.Second))
}

func (h *handler) fail(w http.ResponseWriter, r *http.Request, err error) int {
	page := pages.NotFound
	if !errors.Is(err, domain.ErrLinkNotFound) {
		page = pages.Unavailable
		if r.Context().Err() == nil {
			h.failures.Do(func() { h.Logger.WarnContext(r.Context(), "answering visits with 503", "error", err) })
		}
	}
	status := problem.From(err).Status
	h.Pages.Write(w, status, page, pages.View{})
	return status
}
