package esdb

import (
	"context"
	"slices"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"linkledger/eventstore"
)

// Holds implements eventstore.Reader.
func (s *Store) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	held, err := ask(ctx, s, func(ctx context.Context, c *client.Client) (bool, error) {
		found, err := markAt(ctx, c, at.Position)
		return found == mark{position: at.Position, id: at.EventID}, err
	})
	if code := status.Code(err); code != codes.Unknown && code != codes.InvalidArgument || ctx.Err() != nil {
		return held, err
	}
	// A position from before a restore usually falls inside a record, and the server cannot read there.
	// It fails in the same way when it has no leader, so only the event's own stream can tell which it is.
	records, err := s.ReadStream(ctx, at.Stream)
	return slices.ContainsFunc(records, func(record eventstore.Record) bool { return record.Bookmark() == at }), err
}

// markAt gives the first event of $all at or after a position, or the zero mark if there is none.
func markAt(ctx context.Context, c *client.Client, position eventstore.Position) (mark, error) {
	read, err := c.ReadAll(ctx, client.ReadAllOptions{Direction: client.Forwards, From: client.Position(position)}, 1)
	if err != nil {
		return mark{}, err
	}
	var found mark
	err = drain(read, func(event *client.RecordedEvent) { found = markOf(event) })
	return found, err
}
