// Package redirect answers visits to short links.
package redirect

import (
	"context"
	"log/slog"
	"net/http"
	"net/netip"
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

// ShortDomains says which short domain a request's Host reaches.
type ShortDomains interface {
	// Reached also gives for how long that is sure to hold. The domain's settings may be old.
	Reached(ctx context.Context, host string, now time.Time) (*domain.ShortDomain, time.Duration, error)
	// Current has the settings as they were within the takedown budget.
	Current(ctx context.Context, host string) (*domain.ShortDomain, error)
}

// A Guard lets visitors past a link's password and its limit. Each method gives the link as the log has it.
type Guard interface {
	Unlock(ctx context.Context, link domain.LinkSeen, address netip.Addr, password string) (domain.Link, error)
	Take(ctx context.Context, link domain.LinkSeen) (latest domain.Link, taken bool, err error)
}

// A Describer says who a visitor is, for the links that ask.
type Describer interface {
	IsBot(agent clicks.Agent) bool
	Platform(agent clicks.Agent) (domain.OS, domain.Device)
	Country(stated string, address netip.Addr) domain.Country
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
	Resolver     Resolver
	ShortDomains ShortDomains
	Guard        Guard
	Describer    Describer
	Observer     Observer
	// Recorder takes clicks, and Refusals the visits to links that are not active. Both are nil when neither is
	// counted.
	Recorder, Refusals Recorder
	Proxies            visitor.Proxies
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

// New makes the handler of /{path} and /{path}+. It takes GET, HEAD, and the POST of a form that has been parsed.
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
	path, preview, ok := domain.ParseVisitPath(r.URL.Path)
	if !ok {
		return "", h.fail(w, r, domain.ErrLinkNotFound)
	}
	answer, now, err := h.find(r, path, now)
	if err != nil {
		return answer.Source, h.fail(w, r, err)
	}
	// The form on a preview is sent to the preview's address, and asks to go on.
	preview = preview && r.Method != http.MethodPost
	visitor := h.visitorOf(r, &answer.Link)
	isQueryTooLong := answer.Link.ForwardQuery && !domain.CanForward(visitor.Query)
	if preview || isQueryTooLong {
		visitor.Query = "" // The preview's button forwards none.
	}
	visit := answer.Link.Visit(now, visitor)
	switch {
	case visit.URL != "" && isQueryTooLong:
		return answer.Source, h.show(w, http.StatusRequestURITooLong, pages.QueryTooLong, pages.View{})
	case visit.IsGuarded():
		return answer.Source, h.answerGuarded(w, r, &answer, visit, preview)
	case visit.URL != "" && preview:
		return answer.Source, h.preview(w, &answer.Link, visit)
	case preview:
		return answer.Source, h.refuse(w, &answer.Link, visit)
	}
	return answer.Source, h.send(w, r, &answer, visit, now)
}

// send redirects a visitor who has passed any guard, or says why the link leads nowhere.
func (h *handler) send(
	w http.ResponseWriter, r *http.Request, answer *resolution.Answer, visit domain.Visit, now time.Time,
) int {
	link := &answer.Link
	h.record(r, link, visit, now)
	if visit.URL == "" {
		return h.refuse(w, link, visit)
	}
	status := problem.VisitStatus(visit, link.Permanent)
	// Set by hand: http.Redirect may rewrite a URL, and sends a body.
	header := w.Header()
	header["Location"] = []string{string(visit.URL)}
	header["Referrer-Policy"] = h.noReferrer
	if r.Method == http.MethodPost {
		// With any other status, a client might send the password on to the destination.
		status = http.StatusSeeOther
		header["Cache-Control"] = h.noStore
	} else {
		h.setCaching(header, answer, now)
	}
	w.WriteHeader(status)
	return status
}
