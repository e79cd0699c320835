package esdb

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/EventStore/EventStore-Client-Go/v4/protos/streams"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"linkledger/eventstore"
	"linkledger/internal/testing/fakeesdb"
)

const clientPackage = "EventStore-Client-Go/v4/esdb."

func TestItWorksAgainAfterAnOutageThatKillsTheClient(t *testing.T) {
	server, store := start(t)
	head := write(t, store, menu, 0, 1)
	server.Stop()
	// Left to itself, the client gives up for good after a second.
	var callers sync.WaitGroup
	for name, call := range everyCall(store) {
		callers.Go(func() {
			end := time.Now().Add(1500 * time.Millisecond)
			for ; time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
				wantUnavailable(t, name, call(t.Context()))
			}
		})
	}
	callers.Wait()
	changed := store.Changed()
	server.Restart()
	eventually(t, "the store answers", func() bool { return errorOf(store.Head(t.Context())) == nil })
	wantHead(t, store, head)
	write(t, store, menu, 1, 1)
	receive(t, "a hint", changed)
}

func TestOpenDoesNotNeedTheServer(t *testing.T) {
	server := fakeesdb.Start(t)
	server.Stop()
	store := open(t, server.URL())
	wantUnavailable(t, "Head", errorOf(store.Head(t.Context())))
	server.Restart()
	eventually(t, "the store answers", func() bool { return errorOf(store.Head(t.Context())) == nil })
}

func TestCallsEndWithTheirContextsAndLeaveFewGoroutines(t *testing.T) {
	server := fakeesdb.Start(t)
	server.Intercept(hang)
	store := open(t, server.URL()+"&gossipTimeout=60")
	results := make(chan error, 5*connections)
	for _, call := range everyCall(store) {
		for range connections {
			go func() {
				ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
				defer cancel()
				results <- call(ctx)
			}()
		}
	}
	for range cap(results) {
		err := receive(t, "a call to end", results)
		if !errors.Is(err, eventstore.ErrUnavailable) || !errors.Is(err, context.DeadlineExceeded) {
			t.Fatalf("a call ended with %v", err)
		}
	}
	// One more is the subscription's.
	if left := goroutinesIn("(*pool).lend"); left > connections+1 {
		t.Errorf("%d goroutines were left behind", left)
	}
}

func TestCallsHaveALimitOfTheirOwn(t *testing.T) {
	server, store := start(t)
	store.limit = 50 * time.Millisecond
	server.Intercept(func(ctx context.Context, call fakeesdb.Call) error {
		if call.Method == fakeesdb.Connect {
			return nil
		}
		return hang(ctx, call)
	})
	for name, call := range everyCall(store) {
		result := make(chan error, 1)
		go func() { result <- call(t.Context()) }()
		wantUnavailable(t, name, receive(t, name, result))
	}
}

func TestCloseEndsCallsThatAreWaiting(t *testing.T) {
	for _, stuck := range []fakeesdb.Method{fakeesdb.Connect, fakeesdb.Read} {
		t.Run(string(stuck), func(t *testing.T) {
			server := fakeesdb.Start(t)
			var waiting atomic.Int32
			server.Intercept(func(ctx context.Context, call fakeesdb.Call) error {
				if call.Method != stuck {
					return nil
				}
				waiting.Add(1)
				return hang(ctx, call)
			})
			store := open(t, server.URL()+"&gossipTimeout=60")
			store.limit = time.Hour
			const callers = 10
			results := make(chan error, callers)
			for range callers {
				go func() { results <- errorOf(store.Head(t.Context())) }()
			}
			eventually(t, "the callers and the subscription wait", func() bool {
				return waiting.Load() > 1 && goroutinesIn("(*pool).lend") == callers+1
			})
			closed := make(chan error, 1)
			go func() { closed <- errors.Join(store.Close(), store.Close()) }()
			if err := receive(t, "Close", closed); err != nil {
				t.Error(err)
			}
			for range callers {
				err := receive(t, "a call to end", results)
				if !errors.Is(err, errClosed) || !errors.Is(err, eventstore.ErrUnavailable) {
					t.Errorf("a call ended with %v", err)
				}
			}
			// This ends the attempts to connect, which nothing else can.
			server.Stop()
			eventually(t, "every client has gone", func() bool { return goroutinesIn(clientPackage) == 0 })
		})
	}
}

func TestABusyServerIsNotLeftWithConnections(t *testing.T) {
	server, store := start(t)
	server.Intercept(func(_ context.Context, call fakeesdb.Call) error {
		if call.Method == fakeesdb.Connect {
			return nil
		}
		return status.Error(codes.Unavailable, "too busy")
	})
	var callers sync.WaitGroup
	for name, call := range everyCall(store) {
		callers.Go(func() {
			for range 10 {
				wantUnavailable(t, name, call(t.Context()))
			}
		})
	}
	callers.Wait()
	eventually(t, "only the subscription is connected", func() bool { return server.Connections() <= 1 })
}

func TestAServerThatIsNotReadyIsTriedOnlyNowAndThen(t *testing.T) {
	server := fakeesdb.Start(t)
	var tries atomic.Int64
	server.Intercept(func(context.Context, fakeesdb.Call) error {
		tries.Add(1)
		return status.Error(codes.Unavailable, "starting")
	})
	began := time.Now()
	store := open(t, server.URL())
	for range 200 {
		wantUnavailable(t, "Head", errorOf(store.Head(t.Context())))
	}
	// The calls and the subscription each try once, and then once for each pause.
	if got, most := tries.Load(), 2*(1+int64(time.Since(began)/connectPause)); got > most {
		t.Errorf("the server was tried %d times, want at most %d", got, most)
	}
}

func TestReadsLeaveNothingOpen(t *testing.T) {
	server, store := start(t)
	for range 50 {
		if records, err := store.ReadStream(t.Context(), menu); len(records) != 0 || err != nil {
			t.Fatal(records, err)
		}
	}
	// gRPC has a goroutine for each open stream, and one of those is the subscription.
	eventually(t, "only the subscription is open", func() bool { return goroutinesIn("grpc.newClientStream") == 1 })
	_ = store.Close()
	eventually(t, "every connection is closed", func() bool { return server.Connections() == 0 })
}

func TestAReplyThatMakesTheClientPanicIsAFailure(t *testing.T) {
	server, store := start(t)
	server.Intercept(func(_ context.Context, call fakeesdb.Call) error {
		if call.Method != fakeesdb.Read {
			return nil
		}
		return call.Stream.SendMsg(&streams.ReadResp{Content: &streams.ReadResp_LastStreamPosition{}})
	})
	wantUnavailable(t, "ReadStream", errorOf(store.ReadStream(t.Context(), menu)))
	server.Intercept(nil)
	wantHead(t, store, eventstore.Position{})
}
