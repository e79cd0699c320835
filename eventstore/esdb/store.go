// Package esdb keeps the log in EventStoreDB or KurrentDB, which other applications may share.
package esdb

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"google.golang.org/grpc/metadata"

	"linkledger/eventstore"
	"linkledger/eventstore/internal/signal"
)

const (
	// connections is the most calls in flight at once. Each has a connection to itself.
	connections = 64
	// callLimit ends a call whose context would not. The client gives reads no deadline.
	callLimit = 10 * time.Second
)

// A Store is an eventstore.Store on a server or cluster.
type Store struct {
	calls, subscriptions *pool
	limit                time.Duration
	foreign              foreignRanges
	changed              signal.Signal
	watching             sync.WaitGroup
}

// Open checks the connection string. It does not wait for the server, and ctx does not limit the Store's life.
func Open(ctx context.Context, connectionString string, logger *slog.Logger) (*Store, error) {
	config, err := configure(ctx, connectionString, logger)
	if err != nil {
		return nil, fmt.Errorf("the EventStoreDB connection string %w", err)
	}
	s := &Store{calls: newPool(config, connections), subscriptions: newPool(config, 1), limit: callLimit}
	s.watching.Go(func() { s.watch(context.WithoutCancel(ctx), logger) })
	return s, nil
}

// Promotions implements eventstore.Store. A cluster acknowledges only what most nodes have, so it loses no commit.
func (*Store) Promotions(context.Context) (int64, error) { return 0, nil }

// Close implements eventstore.Store. Calls in flight fail at once.
func (s *Store) Close() error {
	s.calls.close()
	s.subscriptions.close()
	s.watching.Wait()
	return nil
}

// ask runs an operation on the leader, within the time limit. Any failure is ErrUnavailable.
func ask[T any](ctx context.Context, s *Store, op operation[T]) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, s.limit)
	defer cancel()
	// The client's own RequiresLeader option never reaches the wire, and without the header a follower answers from its
	// copy.
	value, err := run(metadata.AppendToOutgoingContext(ctx, "requires-leader", "true"), s.calls, op)
	if err == nil {
		return value, nil
	}
	// gRPC can notice a deadline just before the context does.
	// Wait for the context, so that the caller is given its error.
	if deadline, _ := ctx.Deadline(); !time.Now().Before(deadline) {
		<-ctx.Done()
	}
	var none T
	return none, fmt.Errorf("%w: %w", eventstore.ErrUnavailable, cmp.Or(ctx.Err(), err))
}

func position(p client.Position) eventstore.Position {
	return eventstore.Position{Commit: p.Commit, Prepare: p.Prepare}
}
