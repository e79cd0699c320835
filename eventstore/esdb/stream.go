package esdb

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ReadStream implements eventstore.Reader.
func (s *Store) ReadStream(ctx context.Context, stream eventstore.Stream) ([]eventstore.Record, error) {
	return s.ReadRange(ctx, stream, 0, math.MaxInt)
}

// ReadRange implements eventstore.Reader. A truncated stream begins after revision 0, which eventstore.ReadPage
// refuses.
func (s *Store) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	options := client.ReadStreamOptions{Direction: client.Forwards, From: client.Start{}}
	if from > 0 {
		options.From = client.Revision(uint64(from))
	}
	return s.readStream(ctx, stream, options, uint64(limit))
}

// ReadLast implements eventstore.Reader.
func (s *Store) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	records, err := s.readStream(ctx, stream, fromEnd(), 1)
	if len(records) == 0 {
		return eventstore.Record{}, false, err
	}
	return records[0], true, nil
}

func fromEnd() client.ReadStreamOptions {
	return client.ReadStreamOptions{Direction: client.Backwards, From: client.End{}}
}

func (s *Store) readStream(
	ctx context.Context, stream eventstore.Stream, options client.ReadStreamOptions, count uint64,
) ([]eventstore.Record, error) {
	_, mayBePastEnd := options.From.(client.StreamRevision)
	return ask(ctx, s, func(ctx context.Context, c *client.Client) ([]eventstore.Record, error) {
		read, err := c.ReadStream(ctx, string(stream), options, count)
		if err != nil {
			return nil, err
		}
		var records []eventstore.Record
		err = drain(read, func(event *client.RecordedEvent) { records = append(records, toRecord(event)) })
		switch {
		case isMissing(err):
			return nil, checkNeverWritten(ctx, c, stream)
		case err == nil && len(records) == 0 && !mayBePastEnd:
			return nil, fmt.Errorf("stream %s: %w", stream, errRemoved)
		}
		return records, err
	})
}

// checkNeverWritten tells a missing stream from a soft-deleted one, which differs only in its metadata.
func checkNeverWritten(ctx context.Context, c *client.Client, stream eventstore.Stream) error {
	read, err := c.ReadStream(ctx, "$$"+string(stream), fromEnd(), 1)
	if err != nil {
		return err
	}
	var deleted bool
	err = drain(read, func(event *client.RecordedEvent) {
		var settings struct {
			TruncateBefore int64 `json:"$tb"`
		}
		deleted = json.Unmarshal(event.Data, &settings) == nil && settings.TruncateBefore > 0
	})
	switch {
	case isMissing(err):
		return nil
	case err == nil && deleted:
		return fmt.Errorf("stream %s: %w", stream, errRemoved)
	}
	return err
}

// drain visits each event of a read, and closes it.
func drain(read *client.ReadStream, visit func(*client.RecordedEvent)) error {
	defer read.Close()
	for {
		event, err := read.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		visit(event.OriginalEvent())
	}
}
