package esdb

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
	"linkledger/internal/testing/fakeesdb"
)

// patience is long enough for a loaded machine. Only a test that fails waits it out.
const patience = 8 * time.Second

const menu eventstore.Stream = "link-menu"

func open(t *testing.T, connectionString string) *Store {
	t.Helper()
	store, err := Open(t.Context(), connectionString, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func start(t *testing.T) (*fakeesdb.Server, *Store) {
	t.Helper()
	server := fakeesdb.Start(t)
	return server, open(t, server.URL())
}

func write(t *testing.T, store *Store, stream eventstore.Stream, from domain.Revision, count int) eventstore.Position {
	t.Helper()
	position, err := store.Append(t.Context(), stream, from-1, storetest.Records(stream, from, count)...)
	if err != nil {
		t.Fatal(err)
	}
	return position
}

func wantHead(t *testing.T, store *Store, want eventstore.Position) {
	t.Helper()
	if head, err := store.Head(t.Context()); head != want || err != nil {
		t.Fatalf("Head = %v, %v; want %v", head, err, want)
	}
}

// everyCall gives each call of the contract, by name.
func everyCall(store *Store) map[string]func(context.Context) error {
	return map[string]func(context.Context) error{
		"Append": func(ctx context.Context) error {
			stream := eventstore.LinkStream(domain.Code(uuid.NewString()))
			return errorOf(store.Append(ctx, stream, eventstore.NoStream, storetest.Records(stream, 0, 1)...))
		},
		"ReadStream": func(ctx context.Context) error { return errorOf(store.ReadStream(ctx, menu)) },
		"ReadRange":  func(ctx context.Context) error { return errorOf(store.ReadRange(ctx, menu, 0, 1)) },
		"ReadLast":   func(ctx context.Context) error { _, _, err := store.ReadLast(ctx, menu); return err },
		"ReadAll":    func(ctx context.Context) error { return errorOf(store.ReadAll(ctx, eventstore.Position{}, 1)) },
		"Head":       func(ctx context.Context) error { return errorOf(store.Head(ctx)) },
	}
}

func errorOf[T any](_ T, err error) error { return err }

func wantUnavailable(t *testing.T, what string, err error) {
	t.Helper()
	if !errors.Is(err, eventstore.ErrUnavailable) {
		t.Errorf("%s: %v, want ErrUnavailable", what, err)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func receive[T any](t *testing.T, what string, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
	}
	t.Fatalf("gave up waiting for %s", what)
	return *new(T)
}

// hang is an interceptor that never answers.
func hang(ctx context.Context, _ fakeesdb.Call) error {
	<-ctx.Done()
	return ctx.Err()
}

// goroutinesIn counts the goroutines whose stack mentions some text.
func goroutinesIn(text string) int {
	stacks := make([]byte, 16<<20)
	count := 0
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, text) {
			count++
		}
	}
	return count
}
