package projections

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"linkledger/eventstore"
)

const (
	batchSize = 2000
	// A batch is read in pages, so that it can stop early if its records are large.
	pageSize      = 500
	smallPageSize = 50
	// bytesPerRecord gives a batch its limit in bytes. A usual record has about a quarter of it.
	bytesPerRecord = 2 << 10
)

// readBatch gives about size records, fewer if they are large, or none at the end of the log. It never ends inside an
// append, or a model could show a state that never was, such as a link without the block that it was imported with.
func readBatch(
	ctx context.Context, log eventstore.Reader, after eventstore.Position, size int,
) ([]eventstore.Record, error) {
	batch, err := readPages(ctx, log, after, size, min(size, pageSize))
	if errors.Is(err, context.DeadlineExceeded) {
		// A slow store must still make progress.
		return readPages(ctx, log, after, smallPageSize, smallPageSize)
	}
	return batch, err
}

func readPages(
	ctx context.Context, log eventstore.Reader, after eventstore.Position, size, perPage int,
) ([]eventstore.Record, error) {
	var batch []eventstore.Record
	bytes := 0
	for {
		page, err := within(ctx, readTimeout, func(ctx context.Context) ([]eventstore.Record, error) {
			return log.ReadAll(ctx, after, perPage)
		})
		if err == nil && len(batch) > 0 {
			err = verify(ctx, log, batch[len(batch)-1].Bookmark())
		}
		if err != nil {
			return nil, err
		}
		batch = append(batch, page...)
		if len(page) < perPage {
			return batch, nil
		}
		for _, record := range page {
			bytes += record.Size()
		}
		// A full page may stop in the middle of an append. Leave that append for the next batch, or if the batch holds
		// nothing else, read on to find its end.
		if len(batch) >= size || bytes >= size*bytesPerRecord {
			if whole := withoutLastAppend(batch); len(whole) > 0 {
				return whole, nil
			}
		}
		after = page[len(page)-1].Position
	}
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
