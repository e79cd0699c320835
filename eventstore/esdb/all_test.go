package esdb

import (
	"context"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"linkledger/eventstore"
	"linkledger/internal/testing/fakeesdb"
)

func writeForeign(server *fakeesdb.Server, count int) {
	for range count {
		server.Write("order-1", "OrderChanged", `{}`, "")
	}
}

func TestPagesAreFullHoweverManyOtherEventsLieBetween(t *testing.T) {
	server, store := start(t)
	var want []eventstore.Position
	for i, gap := range []int{0, 1, 2, 9, 73, 1100, 0, 3} {
		writeForeign(server, gap)
		want = append(want, write(t, store, eventstore.Stream("link-"+string(rune('a'+i))), 0, 1))
	}
	writeForeign(server, 20)
	// The later limits meet foreign ranges that the earlier ones noted.
	for _, limit := range []int{1, 3, 1 << 30, 1} {
		var after eventstore.Position
		for left := want; ; {
			page, err := store.ReadAll(t.Context(), after, limit)
			if len(page) != min(limit, len(left)) || err != nil {
				t.Fatalf("a page of %d with %d left has %d records, %v", limit, len(left), len(page), err)
			}
			if len(page) == 0 {
				break
			}
			for _, record := range page {
				if record.Position != left[0] {
					t.Fatalf("got %v, want %v", record.Position, left[0])
				}
				after, left = record.Position, left[1:]
			}
		}
	}
}

func TestHeadStaysCheapBehindOtherEvents(t *testing.T) {
	for _, ours := range []bool{false, true} {
		server, store := start(t)
		var head eventstore.Position
		if ours {
			head = write(t, store, menu, 0, 1)
		}
		writeForeign(server, 1600)
		for range 5 {
			wantHead(t, store, head)
		}
		before := server.EventsRead()
		for range 10 {
			writeForeign(server, 3)
			wantHead(t, store, head)
		}
		if read := server.EventsRead() - before; read > 200 {
			t.Errorf("ten calls read %d events", read)
		}
	}
}

func TestAWalkThatIsCutShortIsNotWasted(t *testing.T) {
	for _, name := range []string{"Head", "ReadAll"} {
		server, store := start(t)
		writeForeign(server, 1500)
		write(t, store, menu, 0, 1)
		writeForeign(server, 1500)
		// Four reads cannot cross that many events from cold.
		var left atomic.Int32
		server.Intercept(func(_ context.Context, call fakeesdb.Call) error {
			if call.Method == fakeesdb.Read && left.Add(-1) < 0 {
				return status.Error(codes.DeadlineExceeded, "out of time")
			}
			return nil
		})
		call := everyCall(store)[name]
		left.Store(4)
		wantUnavailable(t, name, call(t.Context()))
		eventually(t, name+" gets through", func() bool {
			left.Store(4)
			return call(t.Context()) == nil
		})
	}
}

func TestARestoreIsNoticed(t *testing.T) {
	for name, regrow := range map[string]int{"the log is shorter": 0, "the log has grown past where it was": 400} {
		t.Run(name, func(t *testing.T) {
			server, store := start(t)
			kept := write(t, store, menu, 0, 1)
			restore := server.Backup()
			lost := write(t, store, menu, 1, 1)
			writeForeign(server, 200)
			wantHead(t, store, lost)
			restore()
			writeForeign(server, regrow)
			wantHead(t, store, kept)
		})
	}
}

func TestAStretchFromBeforeARestoreHidesNothing(t *testing.T) {
	for _, name := range []string{"Head", "ReadAll"} {
		server, store := start(t)
		restore := server.Backup()
		writeForeign(server, 600)
		wantHead(t, store, eventstore.Position{})
		restore()
		// Our event is now in the middle of what had none.
		writeForeign(server, 200)
		want := write(t, store, menu, 0, 1)
		writeForeign(server, 200)
		if name == "Head" {
			wantHead(t, store, want)
		} else if got, err := store.ReadAll(t.Context(), eventstore.Position{}, 1); len(got) != 1 || err != nil {
			t.Errorf("ReadAll gave %d records, %v", len(got), err)
		}
	}
}

func TestAPositionThatTheServerRefusesIsAFailure(t *testing.T) {
	_, store := start(t)
	head := write(t, store, menu, 0, 1)
	wantUnavailable(
		t,
		"ReadAll",
		errorOf(store.ReadAll(t.Context(), eventstore.Position{Commit: head.Commit - 1, Prepare: head.Prepare - 1}, 1)),
	)
}
