package esdb

import (
	"context"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"linkledger/eventstore"
	"linkledger/internal/testing/fakeesdb"
)

func TestAFollowerIsNeverBelieved(t *testing.T) {
	leader, writer := start(t)
	follower := leader.StartFollower()
	head := write(t, writer, menu, 0, 1)

	// Each has a new store, whose first call goes to the follower.
	if records, err := open(t, follower.URL()).ReadStream(t.Context(), menu); len(records) != 1 || err != nil {
		t.Errorf("ReadStream gave %d records, %v", len(records), err)
	}
	if _, found, err := open(t, follower.URL()).ReadLast(t.Context(), menu); !found || err != nil {
		t.Errorf("ReadLast gave %v, %v", found, err)
	}
	records, err := open(t, follower.URL()).ReadAll(t.Context(), eventstore.Position{}, 5)
	if len(records) != 1 || err != nil {
		t.Errorf("ReadAll gave %d records, %v", len(records), err)
	}
	wantHead(t, open(t, follower.URL()), head)
	write(t, open(t, follower.URL()), menu, 1, 1)
}

func TestCallsFollowAnElection(t *testing.T) {
	first, store := start(t)
	second := first.StartFollower()
	write(t, store, menu, 0, 1)
	second.Promote()
	head := write(t, store, menu, 1, 1)
	first.Promote()
	wantHead(t, store, head)
}

func TestALeaderThatCannotBeReachedIsAnOutage(t *testing.T) {
	leader := fakeesdb.Start(t)
	store := open(t, leader.StartFollower().URL())
	leader.Stop()
	for name, call := range everyCall(store) {
		wantUnavailable(t, name, call(t.Context()))
	}
	leader.Restart()
	eventually(t, "the store answers", func() bool { return errorOf(store.Head(t.Context())) == nil })
}

func TestAStoreThatOnlyReadsLeavesADeadNode(t *testing.T) {
	first, writer := start(t)
	second := first.StartFollower()
	head := write(t, writer, menu, 0, 1)
	store := open(t, "esdb://"+first.Addr()+","+second.Addr()+"?tls=false")
	wantHead(t, store, head)
	second.Promote()
	first.Stop()
	// Once gRPC knows that the connection has gone, a read fails as it opens, which the client overlooks.
	eventually(t, "the subscription has moved", func() bool { return second.Connections() > 0 })
	eventually(t, "the store answers", func() bool { return errorOf(store.Head(t.Context())) == nil })
	wantHead(t, store, head)
}

func TestARawNotFoundIsNotAMissingStream(t *testing.T) {
	server, store := start(t)
	server.Intercept(func(_ context.Context, call fakeesdb.Call) error {
		if call.Method == fakeesdb.Connect {
			return nil
		}
		return status.Error(codes.NotFound, "no such route")
	})
	for name, call := range everyCall(store) {
		wantUnavailable(t, name, call(t.Context()))
	}
}
