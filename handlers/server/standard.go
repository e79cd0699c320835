package server

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"sync"

	"linkledger/handlers/admission"
	"linkledger/handlers/visitor"
)

type loanContextKey struct{}

func (s *server) newStandardEngine() *http.Server {
	return &http.Server{
		Handler:           http.HandlerFunc(s.serveHTTP),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		WriteTimeout:      writeTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(s.Logger.Handler(), slog.LevelWarn),
		ConnContext: func(ctx context.Context, socket net.Conn) context.Context {
			lent, _ := socket.(*loan)
			return context.WithValue(admission.WithConnection(ctx, lent.place), loanContextKey{}, lent)
		},
		ConnState: func(socket net.Conn, state http.ConnState) {
			lent, _ := socket.(*loan)
			switch state {
			case http.StateIdle:
				lent.endRequest()
			case http.StateClosed:
				close(lent.ended)
			}
		},
	}
}

func (s *server) serveHTTP(w http.ResponseWriter, r *http.Request) {
	lent, _ := r.Context().Value(loanContextKey{}).(*loan)
	if r.ContentLength > 0 {
		lent.bodyLeft = r.ContentLength
	}
	if keepAlive := lent.place.BeginRequest(); !keepAlive {
		w.Header().Set("Connection", "close")
	}
	s.untrusted.Check(visitor.Sender{Peer: lent.place.Address, Header: r.Header})
	s.Handler.ServeHTTP(w, r)
	lent.place.EndRequest()
}

// A loanListener is where net/http accepts the connections that it is lent.
type loanListener struct {
	address net.Addr
	offered chan net.Conn
	closed  chan struct{}
	closing sync.Once
}

func newLoanListener(address net.Addr) *loanListener {
	return &loanListener{address: address, offered: make(chan net.Conn), closed: make(chan struct{})}
}

func (l *loanListener) Accept() (net.Conn, error) {
	select {
	case lent := <-l.offered:
		return lent, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *loanListener) Close() error {
	l.closing.Do(func() { close(l.closed) })
	return nil
}

func (l *loanListener) Addr() net.Addr { return l.address }
