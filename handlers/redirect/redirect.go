// Package redirect answers visits to short links.
package redirect

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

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
	Cached(ctx context.Context, code domain.Code, now time.Time) (resolution.Answer, bool)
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
	// Misses limits the 404s of one address.
	Misses visitor.Limit
	// EdgeMaxAge is the longest that a CDN may keep a redirect.
	EdgeMaxAge time.Duration
	Pages      *pages.Pages
	Logger     *slog.Logger
	BaseURL    string
}

type handler struct {
	Config
	// failureLog spaces out the warnings of an outage, which fails every visit.
	failureLog rate.Sometimes
	// These header values are shared by every answer, which saves making them. Nothing changes one.
	noStore, noReferrer []string
}

// New makes the handler of /{code} and /{code}+.
func New(config Config) http.Handler {
	return &handler{
		Config:     config,
		failureLog: rate.Sometimes{Interval: 10 * time.Second},
		noStore:    []string{"no-store"},
		noReferrer: []string{"no-referrer"},
	}
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	began := time.Now()
	source, status := h.answer(w, r, began)
	h.Observer.Visit(source, status, time.Since(began))
}

func (h *handler) answer(w http.ResponseWriter, r *http.Request, now time.Time) (resolution.Source, int) {
	code, preview, ok := domain.ParseVisitPath(r.URL.Path)
	if !ok {
		return "", h.fail(w, r, domain.ErrLinkNotFound)
	}
	answer, cached := h.Resolver.Cached(r.Context(), code, now)
	if !cached {
		var err error
		answer, err = h.resolve(r, code)
		if err != nil {
			return answer.Source, h.fail(w, r, err)
		}
		now = time.Now()
	}
	link := &answer.Link
	state := link.Status(now)
	status := problem.VisitStatus(state, link.Permanent)
	switch {
	case state == domain.StatusBlocked:
		w.Header().Set("Link", "<"+h.BaseURL+`/>; rel="blocked-by"`)
		h.Pages.Write(w, status, pages.Blocked, pages.View{Code: link.Code, Blocks: link.Blocks()})
	case state != domain.StatusActive:
		h.Pages.Write(w, status, pages.Gone, pages.View{Code: link.Code, Status: state})
	case preview:
		status = http.StatusOK
		h.Pages.Write(w, status, pages.Preview, pages.View{Code: link.Code, Destination: link.URL})
	default:
		// Set by hand: http.Redirect may rewrite a URL, and sends a body.
		header := w.Header()
		header["Location"] = []string{string(link.URL)}
		header["Referrer-Policy"] = h.noReferrer
		h.setCaching(header, &answer, now)
		w.WriteHeader(status)
		if r.Method == http.MethodGet && h.Recorder != nil {
			h.record(r, link, now)
		}
	}
	return answer.Source, status
}

// resolve looks up a link that is not cached. An address with too many misses is refused here, and not earlier: it
// then costs the stores nothing more, while others who share it can still follow the links that are cached.
func (h *handler) resolve(r *http.Request, code domain.Code) (resolution.Answer, error) {
	address := h.Proxies.Address(r)
	if err := h.Misses.Check(address); err != nil {
		return resolution.Answer{}, err
	}
	answer, err := h.Resolver.Resolve(r.Context(), code)
	if errors.Is(err, domain.ErrLinkNotFound) {
		if limited := h.Misses.Take(r.Context(), address); limited != nil {
			return answer, limited
		}
	}
	return answer, err
}

func (h *handler) record(r *http.Request, link *resolution.Route, now time.Time) {
	h.Recorder.Record(clicks.Visit{
		Code:          link.Code,
		Owner:         link.Owner,
		Revision:      link.Revision,
		Time:          now,
		Address:       h.Proxies.Address(r),
		StatedCountry: clip(h.Proxies.Country(r)),
		UserAgent:     clip(first(r.Header["User-Agent"])),
		Referrer:      clip(first(r.Header["Referer"])),
	})
}

func first(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return values[0]
}

// clip bounds what a header can occupy in the buffer. It copies, since a slice would keep the whole alive.
func clip(header string) string {
	const limit = 512
	if len(header) > limit {
		return strings.Clone(header[:limit])
	}
	return header
}

func (h *handler) fail(w http.ResponseWriter, r *http.Request, err error) int {
	failure := problem.From(err)
	page := pages.Unavailable
	switch {
	case failure.Status == http.StatusNotFound:
		page = pages.NotFound
	case failure.Status == http.StatusTooManyRequests:
		page = pages.SlowDown
		failure.SetLimitHeaders(w.Header())
	case r.Context().Err() == nil:
		h.failureLog.Do(func() { h.Logger.WarnContext(r.Context(), "answering visits with 503", "error", err) })
	}
	h.Pages.Write(w, failure.Status, page, pages.View{})
	return failure.Status
}
