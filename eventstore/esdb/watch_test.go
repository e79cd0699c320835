package esdb

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"linkledger/internal/testing/fakeesdb"
)

func TestADroppedSubscriptionIsMadeAgainWithAHint(t *testing.T) {
	server, store := start(t)
	changed := store.Changed()
	write(t, store, menu, 0, 1)
	receive(t, "the first hint", changed)

	// With the server muted, a hint can only be the store's own.
	server.MuteSubscriptions(true)
	var subscribed atomic.Bool
	server.Intercept(func(_ context.Context, call fakeesdb.Call) error {
		if call.Method == fakeesdb.Read {
			changed = store.Changed()
			subscribed.Store(true)
		}
		return nil
	})
	server.DropSubscriptions()
	eventually(t, "it subscribes again", subscribed.Load)
	receive(t, "the hint for what was missed", changed)

	server.Intercept(nil)
	server.MuteSubscriptions(false)
	next := store.Changed()
	write(t, store, menu, 1, 1)
	receive(t, "the hint for an append", next)
}

func TestARefusedSubscriptionDoesNotSpin(t *testing.T) {
	server := fakeesdb.Start(t)
	var tries atomic.Int32
	server.Intercept(func(_ context.Context, call fakeesdb.Call) error {
		if call.Method == fakeesdb.Connect {
			return nil
		}
		tries.Add(1)
		return status.Error(codes.PermissionDenied, "access denied")
	})
	began := time.Now()
	open(t, server.URL())
	eventually(t, "it has tried five times", func() bool { return tries.Load() >= 5 })
	if took, least := time.Since(began), (1+2+4+8)*minResubscribePause; took < least {
		t.Errorf("five tries took %v, want at least %v", took, least)
	}
}
