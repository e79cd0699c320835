// Package server serves one port with two engines, which take turns on each connection.
//
// fasthttp answers plain visits, at about half the cost. It is shown one whole head at a time, and a request is its own
// only once it has been read without fault and found to be a visit with no body. Every other request goes to net/http,
// byte for byte, whether it is for the API or is malformed, long or slow. So net/http alone says what is refused, and
// where a body ends. Once net/http has answered, the connection comes back for the next visit.
package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/valyala/fasthttp"

	"linkledger/handlers"
	"linkledger/handlers/admission"
	"linkledger/handlers/visitor"
)

const (
	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	writeTimeout  = 60 * time.Second
	idleTimeout   = 120 * time.Second
	// drainTimeout is how long a shutdown waits for requests that are under way.
	drainTimeout = 20 * time.Second
	// acceptPause follows a failure to accept, such as having no descriptor left.
	acceptPause = 100 * time.Millisecond

	maxHeaderBytes = 32 << 10
)

// Config is what a port serves.
type Config struct {
	// Handler answers whatever net/http reads.
	Handler http.Handler
	// Router gives the router that is behind Handler just now. It is nil for a port that takes no visits.
	Router         func() *handlers.Router
	MaxConnections int
	Proxies        visitor.Proxies
	Logger         *slog.Logger
}

type server struct {
	Config
	// serving ends when the shutdown begins.
	serving   context.Context
	fast      *fasthttp.Server
	standard  *http.Server
	loans     *loanListener
	table     *admission.Connections
	untrusted visitor.UntrustedWarning
	bursts    bursts
	open      sync.WaitGroup
}

// Listen opens a port.
func Listen(ctx context.Context, address string) (net.Listener, error) {
	// The time-outs end a dead connection sooner than TCP's probes would, and setting those up takes four system calls.
	config := net.ListenConfig{KeepAlive: -1}
	return config.Listen(ctx, "tcp", address)
}

// Serve answers until the context ends. It then closes the listener, and lets requests finish.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	s := &server{
		Config:    config,
		serving:   ctx,
		fast:      newFastEngine(),
		loans:     newLoanListener(listener.Addr()),
		table:     admission.NewConnections(config.MaxConnections, config.Proxies),
		untrusted: visitor.UntrustedWarning{Proxies: config.Proxies, Logger: config.Logger},
	}
	s.standard = s.newStandardEngine()
	go func() { _ = s.standard.Serve(s.loans) }() // It ends only by being shut down.

	context.AfterFunc(ctx, func() { _ = listener.Close() })
	err := s.accept(listener)
	stop()
	s.drain(context.WithoutCancel(ctx))
	return err
}

// accept runs until the listener is closed. That is an error unless the shutdown closed it.
func (s *server) accept(listener net.Listener) error {
	for s.serving.Err() == nil {
		socket, err := listener.Accept()
		switch {
		case err == nil:
			if place := s.table.Admit(s.serving, socket); place != nil {
				s.open.Go(func() { s.serveConn(socket, place) })
			}
		case !errors.Is(err, net.ErrClosed):
			s.Logger.Warn("could not accept a connection", "error", err)
			time.Sleep(acceptPause)
		case s.serving.Err() == nil:
			return err
		}
	}
	return nil
}

// drain waits for the connections to end, which each does once it has no request under way.
func (s *server) drain(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, drainTimeout)
	defer cancel()
	ended := make(chan struct{})
	go func() {
		s.open.Wait()
		close(ended)
	}()
	_ = s.standard.Shutdown(ctx) // If it runs out of time, so does the wait below.
	select {
	case <-ended:
	case <-ctx.Done():
		s.Logger.WarnContext(ctx, "cutting off requests that did not finish in time")
		s.table.CloseAll()
	}
}
