package server

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/valyala/fasthttp"

	"linkledger/domain"
	"linkledger/handlers"
	"linkledger/handlers/pages"
	"linkledger/handlers/redirect"
)

// TestMain fixes the seed of the property test, so that every run is the same. -rapid.seed picks another.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "62"), flag.Set("rapid.checks", "1000")); err != nil {
		panic(err)
	}
	// fasthttp's first Date starts a goroutine that never ends, so it must not start inside a synctest bubble.
	new(fasthttp.ResponseHeader).Header()
	os.Exit(m.Run())
}

const (
	host  = "Host: s.example\r\n"
	visit = "GET /menu HTTP/1.1\r\n" + host + "\r\n"
	call  = "GET /api/v1/links HTTP/1.1\r\n" + host + "\r\n"
)

// A site notes all that its handlers are told. /wait and /api/wait wait until they are released or their client leaves.
type site struct {
	router            *handlers.Router
	waiting, released chan struct{}

	mu sync.Mutex
	// seen has a line for each request, and engines a letter: f for fasthttp, and n for net/http.
	seen    []string
	engines string
	// kept holds visits' strings as a click or a cache might.
	kept []string
}

func newSite() *site {
	s := &site{waiting: make(chan struct{}), released: make(chan struct{})}
	s.router = &handlers.Router{Visits: s, API: s, Root: "/console/", Pages: pages.New(pages.Site{})}
	return s
}

func (s *site) note(engine, format string, values ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.engines += engine
	s.seen = append(s.seen, fmt.Sprintf(format, values...))
}

func (s *site) notes() (seen, engines string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.seen, "\n"), s.engines
}

func (s *site) wait(ctx context.Context) {
	s.waiting <- struct{}{}
	select {
	case <-s.released:
	case <-ctx.Done():
		s.note("", "left")
	}
}

func (s *site) Answer(r *redirect.Request) redirect.Reply {
	engine := "f"
	if _, isStandard := r.Client.(*http.Request); isStandard {
		engine = "n"
	}
	s.note(engine, "%s %q %q %q %q %q %q", r.Method, r.Host, r.Path, r.Query, r.Password,
		r.Header.Get("User-Agent"), r.Header.Values("X-Forwarded-For"))
	s.mu.Lock()
	s.kept = append(s.kept, r.Host, r.Path, r.Query, r.Header.Get("User-Agent"))
	s.kept = append(s.kept, r.Header.Values("X-Forwarded-For")...)
	s.mu.Unlock()
	switch r.Path {
	case "/wait":
		s.wait(r.Client.Context())
	case "/panic":
		panic("a fault")
	case "/none":
		r.Client.Context()
		page := s.router.Pages.Render(http.StatusNotFound, pages.NotFound, pages.View{})
		return redirect.Reply{Status: http.StatusNotFound, Page: page}
	}
	destination := domain.Destination(fmt.Sprintf("https://to.example/%x", r.Path))
	return redirect.Reply{Status: http.StatusFound, Location: destination, CacheControl: "no-store"}
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/api/unread":
		s.note("n", "unread")
	case "/api/wait":
		_, _ = io.WriteString(w, "begun")
		_ = http.NewResponseController(w).Flush()
		s.wait(r.Context())
	default:
		body, err := io.ReadAll(r.Body)
		s.note("n", "%s %q %q %t", r.Method, r.RequestURI, body, err == nil)
	}
}

// serve runs our server. Its stop begins the shutdown, and gives a channel that is closed once that is over.
func (s *site) serve(listener net.Listener) (stop func() <-chan struct{}) {
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = Serve(ctx, listener, Config{
			Handler:        s.router,
			Router:         func() *handlers.Router { return s.router },
			MaxConnections: 100,
			Logger:         slog.New(slog.DiscardHandler),
		})
	}()
	return func() <-chan struct{} {
		cancel()
		return ended
	}
}

// serveStandard runs net/http alone, which says what is right.
func (s *site) serveStandard(listener net.Listener) (stop func() <-chan struct{}) {
	standard := &http.Server{Handler: s.router, MaxHeaderBytes: maxHeaderBytes}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = standard.Serve(listener)
	}()
	return func() <-chan struct{} {
		_ = standard.Close()
		return ended
	}
}

// newMemoryListener gives a listener that accepts whatever connections a test offers it.
func newMemoryListener() *loanListener { return newLoanListener(&net.TCPAddr{}) }
