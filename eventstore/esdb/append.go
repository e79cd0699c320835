package esdb

import (
	"context"
	"fmt"
	"time"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"linkledger/domain"
	"linkledger/eventstore"
)

// An outcome is the server's answer to an append. A conflict is an answer, not a failure of the connection.
type outcome struct {
	position eventstore.Position
	conflict bool
}

// Append implements eventstore.Store.
func (s *Store) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	if err := eventstore.CheckAppend(stream, expected, records); err != nil {
		return eventstore.Position{}, err
	}
	options := client.AppendToStreamOptions{ExpectedRevision: client.NoStream{}}
	if expected != eventstore.NoStream {
		options.ExpectedRevision = client.Revision(uint64(expected))
	}
	events := make([]client.EventData, len(records))
	for i, record := range records {
		events[i] = toEvent(record)
	}
	last := uint64(records[len(records)-1].Revision)
	answer, err := ask(ctx, s, func(ctx context.Context, c *client.Client) (outcome, error) {
		result, err := c.AppendToStream(ctx, string(stream), options, events...)
		switch {
		case hasCode(err, client.ErrorCodeWrongExpectedVersion):
			return outcome{conflict: true}, nil
		case err != nil:
			return outcome{}, err
		// A soft-deleted stream passes for a new one but numbers on from its old end, and a repeat of hidden events has
		// no position.
		case result.NextExpectedVersion != last, result.CommitPosition == 0:
			return outcome{}, fmt.Errorf("stream %s: %w", stream, errRemoved)
		}
		return outcome{
			position: eventstore.Position{Commit: result.CommitPosition, Prepare: result.PreparePosition},
		}, nil
	})
	if answer.conflict {
		return eventstore.Position{}, eventstore.ErrConflict
	}
	return answer.position, err
}

// AppendPair implements eventstore.Store. EventStoreDB cannot commit to two streams at once, so it never writes both.
func (s *Store) AppendPair(ctx context.Context, first, _ eventstore.Record) (eventstore.Position, bool, error) {
	position, err := s.Append(ctx, first.Stream, eventstore.NoStream, first)
	return position, false, err
}

// appendTimeout limits each append of AppendMany, whose caller has no request to give it a deadline.
const appendTimeout = time.Minute

// AppendMany implements eventstore.Store. EventStoreDB cannot commit to two streams at once.
func (s *Store) AppendMany(ctx context.Context, records []eventstore.Record) error {
	for _, record := range records {
		ctx, cancel := context.WithTimeout(ctx, appendTimeout)
		_, err := s.Append(ctx, record.Stream, record.Revision-1, record)
		cancel()
		if err != nil {
			return err
		}
	}
	return nil
}
