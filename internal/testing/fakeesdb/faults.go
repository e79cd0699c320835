package fakeesdb

import (
	"context"
	"path"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/stats"
)

// A Method is a kind of call.
type Method string

// The calls that the client makes.
const (
	// Connect is made once on each new connection.
	Connect Method = "GetSupportedMethods"
	Append  Method = "Append"
	// Read is any read, a subscription or gossip.
	Read Method = "Read"
)

// A Call is a request that has not been served yet.
type Call struct {
	Method Method
	// Stream can carry replies of the test's own. It is nil for Connect and for gossip.
	Stream grpc.ServerStream
}

// An Interceptor sees each call first. It can delay the call, or answer it with an error.
type Interceptor func(context.Context, Call) error

// Intercept sets the interceptor, or with nil removes it.
func (s *Server) Intercept(interceptor Interceptor) { s.interceptor.Store(&interceptor) }

func (s *Server) intercept(ctx context.Context, method string, stream grpc.ServerStream) error {
	if interceptor := s.interceptor.Load(); interceptor != nil && *interceptor != nil {
		return (*interceptor)(ctx, Call{Method: Method(path.Base(method)), Stream: stream})
	}
	return nil
}

func (s *Server) interceptStream(
	service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, serve grpc.StreamHandler,
) error {
	if err := s.intercept(stream.Context(), info.FullMethod, stream); err != nil {
		return err
	}
	return serve(service, stream)
}

func (s *Server) interceptUnary(
	ctx context.Context, request any, info *grpc.UnaryServerInfo, serve grpc.UnaryHandler,
) (any, error) {
	if err := s.intercept(ctx, info.FullMethod, nil); err != nil {
		return nil, err
	}
	return serve(ctx, request)
}

// DropSubscriptions ends every open subscription with an error. New ones are accepted.
func (s *Server) DropSubscriptions() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.dropped)
	s.dropped = make(chan struct{})
}

func (s *Server) nextDrop() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dropped
}

// MuteSubscriptions keeps subscriptions open, but loses whatever they would deliver while it is on.
func (s *Server) MuteSubscriptions(muted bool) { s.muted.Store(muted) }

// Connections counts the connections that are open.
func (s *Server) Connections() int { return int(s.connections.Load()) }

// EventsRead counts the events that reads have been sent, leaving out subscriptions.
func (s *Server) EventsRead() int { return int(s.sent.Load()) }

type connectionCounter struct{ open *atomic.Int64 }

func (c connectionCounter) HandleConn(_ context.Context, event stats.ConnStats) {
	switch event.(type) {
	case *stats.ConnBegin:
		c.open.Add(1)
	case *stats.ConnEnd:
		c.open.Add(-1)
	}
}

func (connectionCounter) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return ctx
}
func (connectionCounter) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }
func (connectionCounter) HandleRPC(context.Context, stats.RPCStats)                       {}
