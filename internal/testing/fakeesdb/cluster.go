package fakeesdb

import (
	"context"
	"math"
	"net/netip"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/gossip"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/serverfeatures"
	"github.com/EventStore/EventStore-Client-Go/v4/protos/shared"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
)

// A cluster is the nodes that share a log.
type cluster struct {
	log    *log
	leader atomic.Pointer[Server]
}

// StartFollower adds a node that lags for ever: it holds only the events written so far.
func (s *Server) StartFollower() *Server {
	s.t.Helper()
	return start(s.t, s.cluster)
}

// Promote makes the node the leader, with the whole log. The old leader becomes a follower.
func (s *Server) Promote() { s.cluster.leader.Store(s) }

// admit refuses a call that requires the leader, if this is a follower. Otherwise it says how many events the node
// holds.
func (s *Server) admit(call grpc.ServerStream) (int, error) {
	leader := s.cluster.leader.Load()
	if leader == s {
		return math.MaxInt, nil
	}
	if !slices.Contains(metadata.ValueFromIncomingContext(call.Context(), "requires-leader"), "true") {
		return s.copied, nil
	}
	at := netip.MustParseAddrPort(leader.addr)
	call.SetTrailer(metadata.Pairs(
		"exception", "not-leader", "leader-endpoint-host", at.Addr().String(), "leader-endpoint-port",
		strconv.Itoa(int(at.Port())),
	))
	return 0, status.Error(codes.NotFound, "Leader info available")
}

type gossipService struct {
	gossip.UnimplementedGossipServer
	cluster *cluster
}

// Read names only the leader, which is all that a client that prefers it needs.
func (g gossipService) Read(context.Context, *shared.Empty) (*gossip.ClusterInfo, error) {
	at := netip.MustParseAddrPort(g.cluster.leader.Load().addr)
	return &gossip.ClusterInfo{Members: []*gossip.MemberInfo{{
		State: gossip.MemberInfo_Leader, IsAlive: true,
		HttpEndPoint: &gossip.EndPoint{Address: at.Addr().String(), Port: uint32(at.Port())},
	}}}, nil
}

type featuresService struct {
	serverfeatures.UnimplementedServerFeaturesServer
	node *Server
}

// SetVersion changes the version that the node gives to new connections. Its behaviour stays the same.
func (s *Server) SetVersion(version string) { s.version.Store(&version) }

func (f featuresService) GetSupportedMethods(context.Context, *shared.Empty) (*serverfeatures.SupportedMethods, error) {
	return &serverfeatures.SupportedMethods{EventStoreServerVersion: *f.node.version.Load()}, nil
}
