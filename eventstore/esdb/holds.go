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
		found, err := refAt(ctx, c, at.Position)
		return found == eventRef{position: at.Position, id: at.EventID}, err
	})
	unreadable := status.Code(err) == codes.Unknown || status.Code(err) == codes.InvalidArgument
	if !unreadable || ctx.Err() != nil {
		return held, err
	}
	// A position from before a restore usually falls inside a record, and the server cannot read there.
	// It fails in the same way when it has no leader, so only the event's own stream can tell which it is.
	records, err := s.ReadStream(ctx, at.Stream)
	return slices.ContainsFunc(records, func(record eventstore.Record) bool { return record.Bookmark() == at }), err
}

// refAt gives the first event of $all at or after a position, or the zero eventRef if there is none.
func refAt(ctx context.Context, c *client.Client, position eventstore.Position) (eventRef, error) {
	read, err := c.ReadAll(ctx, client.ReadAllOptions{Direction: client.Forwards, From: client.Position(position)}, 1)
	if err != nil {
		return eventRef{}, err
	}
	var found eventRef
	err = drain(read, func(event *client.RecordedEvent) { found = refOf(event) })
	return found, err
}
