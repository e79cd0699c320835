// Package fakeesdb is a gRPC server for tests, which the unmodified EventStoreDB client can talk to.
//
// It is not EventStoreDB. It keeps its log in memory and follows that server's published rules for
// appending, reading and subscribing, so it shows how our code and the client behave, and nothing
// about a real server's speed or durability. Only tests may import it.
package fakeesdb

import (
	"context"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/gossip"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/serverfeatures"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"
)

// A Server is one node, on a loopback port. It is safe for concurrent use.
type Server struct {
	t       testing.TB
	addr    string
	cluster *cluster
	// copied is how many events the node holds while it is a follower.
	copied int

	connections, sent atomic.Int64
	muted             atomic.Bool
	interceptor       atomic.Pointer[Interceptor]
	version           atomic.Pointer[string]

	mu      sync.Mutex
	running *grpc.Server
	served  chan struct{}
	dropped chan struct{}
}

// Start runs a lone leader until the test ends. Its log already holds events that are not ours.
func Start(t testing.TB) *Server {
	t.Helper()
	s := start(t, &cluster{log: newLog()})
	s.Promote()
	return s
}

func start(t testing.TB, c *cluster) *Server {
	t.Helper()
	listener, err := listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, addr: listener.Addr().String(), cluster: c, copied: c.log.length(), dropped: make(chan struct{})}
	s.SetVersion("24.10.0")
	s.serve(listener)
	t.Cleanup(s.Stop)
	return s
}

func listen(addr string) (net.Listener, error) {
	return new(net.ListenConfig).Listen(context.Background(), "tcp", addr)
}

func (s *Server) serve(listener net.Listener) {
	server := grpc.NewServer(
		grpc.StatsHandler(connectionCounter{&s.connections}),
		grpc.StreamInterceptor(s.interceptStream),
		grpc.UnaryInterceptor(s.interceptUnary),
		// By default gRPC hangs up on a client that pings as often as this one does.
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Second, PermitWithoutStream: true}),
	)
	streams.RegisterStreamsServer(server, streamsService{node: s})
	gossip.RegisterGossipServer(server, gossipService{cluster: s.cluster})
	serverfeatures.RegisterServerFeaturesServer(server, featuresService{node: s})
	served := make(chan struct{})
	go func() {
		defer close(served)
		_ = server.Serve(listener) // It ends only with Stop.
	}()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.running, s.served = server, served
}

// Addr gives the host and port.
func (s *Server) Addr() string { return s.addr }

// URL gives a connection string for this node alone.
func (s *Server) URL() string { return "esdb://" + s.addr + "?tls=false" }

// Stop cuts every connection and refuses new ones. The data stays.
func (s *Server) Stop() {
	s.mu.Lock()
	running, served := s.running, s.served
	s.running = nil
	s.mu.Unlock()
	if running != nil {
		running.Stop()
		<-served
	}
}

// Restart serves the same data on the same port, first stopping the node if it is running.
func (s *Server) Restart() {
	s.Stop()
	s.cluster.log.forgetRecentIDs()
	// An outgoing connection may have borrowed the port meanwhile.
	listener, err := listen(s.addr)
	for try := 0; err != nil && try < 100; try++ {
		time.Sleep(50 * time.Millisecond)
		listener, err = listen(s.addr)
	}
	if err != nil {
		s.t.Errorf("restart the stand-in: %v", err)
		return
	}
	s.serve(listener)
}

type streamsService struct {
	streams.UnimplementedStreamsServer
	node *Server
}
