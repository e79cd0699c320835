// Package redirect decides what a visit to a short link is answered. It reads and writes no connection.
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
	Cached(code domain.Code, now time.Time) (resolution.Answer, bool)
}

// ShortDomains says which short domain a request's Host reaches.
type ShortDomains interface {
	// Reached also gives for how long that is sure to hold. The domain's settings may be old.
	Reached(ctx context.Context, host string, now time.Time) (*domain.ShortDomain, time.Duration, error)
	// Cached is Reached, if that needs no wait.
	Cached(host string, now time.Time) (*domain.ShortDomain, time.Duration, bool)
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

// A Handler answers /{path} and /{path}+.
type Handler struct {
	Config
	// failureLog spaces out the warnings of an outage, which fails every visit.
	failureLog rate.Sometimes
}

// New makes a Handler.
func New(config Config) *Handler {
	return &Handler{Config: config, failureLog: rate.Sometimes{Interval: 10 * time.Second}}
}

// Answer decides a visit, and counts it.
func (h *Handler) Answer(r *Request) Reply {
	began := time.Now()
	source, reply := h.answer(r, began)
	h.Observer.Visit(source, reply.Status, time.Since(began))
	return reply
}

func (h *Handler) answer(r *Request, now time.Time) (resolution.Source, Reply) {
	path, preview, ok := domain.ParseVisitPath(r.Path)
	if !ok {
		return "", h.fail(r, domain.ErrLinkNotFound)
	}
	answer, now, err := h.find(r, path, now)
	if err != nil {
		return answer.Source, h.fail(r, err)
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
		return answer.Source, h.show(http.StatusRequestURITooLong, pages.QueryTooLong, pages.View{})
	case visit.IsGuarded():
		return answer.Source, h.answerGuarded(r, &answer, visit, preview)
	case visit.URL != "" && preview:
		return answer.Source, h.preview(&answer.Link, visit)
	case preview:
		return answer.Source, h.refuse(&answer.Link, visit)
	}
	return answer.Source, h.send(r, &answer, visit, now)
}

// send redirects a visitor who has passed any guard, or says why the link leads nowhere.
func (h *Handler) send(r *Request, answer *resolution.Answer, visit domain.Visit, now time.Time) Reply {
	link := &answer.Link
	h.record(r, link, visit, now)
	if visit.URL == "" {
		return h.refuse(link, visit)
	}
	if r.Method == http.MethodPost {
		// With any other status, a client might send the password on to the destination.
		return Reply{Status: http.StatusSeeOther, Location: visit.URL, CacheControl: noStore}
	}
	reply := Reply{Status: problem.VisitStatus(visit, link.Permanent), Location: visit.URL}
	reply.CacheControl, reply.SurrogateKey = h.caching(answer, now)
	return reply
}
