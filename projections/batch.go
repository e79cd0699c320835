package projections

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/eventstore"
)

const (
	batchSize      = 2000
	smallBatchSize = 50
)

// readBatch gives about size records, or none at the end of the log. It never ends inside an append, or a model could
// show a state that never was, such as a link without the block that it was imported with.
func readBatch(
	ctx context.Context, log eventstore.Reader, after eventstore.Position, size int,
) ([]eventstore.Record, error) {
	page, err := readPage(ctx, log, after, size)
	if errors.Is(err, context.DeadlineExceeded) {
		// A slow store must still make progress.
		size = smallBatchSize
		page, err = readPage(ctx, log, after, size)
	}
	if err != nil {
		return nil, err
	}
	batch := page
	// A full page may stop in the middle of an append. Leave that append for the next batch, or if the batch holds
	// nothing else, read on to find its end.
	for len(page) == size {
		if whole := withoutLastAppend(batch); len(whole) > 0 {
			return whole, nil
		}
		last := batch[len(batch)-1].Bookmark()
		if page, err = readPage(ctx, log, last.Position, size); err != nil {
			return nil, err
		}
		if err := verify(ctx, log, last); err != nil {
			return nil, err
		}
		batch = append(batch, page...)
	}
	return batch, nil
}

func readPage(
	ctx context.Context, log eventstore.Reader, after eventstore.Position, limit int,
) ([]eventstore.Record, error) {
	return within(ctx, readTimeout*time.Duration(max(1, limit/batchSize)),
		func(ctx context.Context) ([]eventstore.Record, error) { return log.ReadAll(ctx, after, limit) })
}

// withoutLastAppend drops the last record, and those before it that may have been appended with it.
func withoutLastAppend(records []eventstore.Record) []eventstore.Record {
	for end := len(records) - 1; end > 0; end-- {
		if !mayShareAppend(records[end-1], records[end]) {
			return records[:end]
		}
	}
	return nil
}

// mayShareAppend compares two neighbours in the log. The log does not record where an append ends, but the records
// of one append have the same stream and the same operation.
func mayShareAppend(a, b eventstore.Record) bool {
	if a.Stream != b.Stream {
		return false
	}
	first, firstErr := eventstore.DecodeEnvelope(a)
	second, secondErr := eventstore.DecodeEnvelope(b)
	return firstErr != nil || secondErr != nil || first.Operation == second.Operation
}

// readAhead starts to read a batch in the background, so that the previous one can be applied meanwhile.
// It gives a function that waits for the batch, or nil if there is nothing to read before head.
func readAhead(
	ctx context.Context, log eventstore.Reader, after, head eventstore.Position, size int,
) func() ([]eventstore.Record, error) {
	if !after.Before(head) {
		return nil
	}
	var records []eventstore.Record
	var reading errgroup.Group
	reading.Go(func() (err error) {
		records, err = readBatch(ctx, log, after, size)
		return err
	})
	return func() ([]eventstore.Record, error) {
		err := reading.Wait()
		return records, err
	}
}
