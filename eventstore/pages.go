package eventstore

import (
	"context"
	"errors"
	"iter"

	"linkledger/domain"
)

// pageSize is how many records of a stream are read, and so held in memory, at once.
const pageSize = 64

// A StreamReader is the part of a Reader that loading needs.
type StreamReader interface {
	ReadRange(ctx context.Context, stream Stream, from domain.Revision, limit int) ([]Record, error)
}

// ErrGap is the fault of a record that does not follow the one before it in its stream.
var ErrGap = errors.New("an earlier event of its stream is missing")

// ReadPage is ReadRange, with a check that no event is missing.
func ReadPage(
	ctx context.Context, reader StreamReader, stream Stream, from domain.Revision, limit int,
) ([]Record, error) {
	records, err := reader.ReadRange(ctx, stream, from, limit)
	if err != nil {
		return nil, err
	}
	for i, record := range records {
		if record.Revision != from+domain.Revision(i) {
			return nil, record.Fault(ErrGap)
		}
	}
	return records, nil
}

// Scan gives a stream's records from the revision start up to, but not including, end, or to the stream's own end if
// that comes first. It holds one page at a time, and checks that no event is missing. An error is its last item.
func Scan(
	ctx context.Context, reader StreamReader, stream Stream, start, end domain.Revision,
) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for from := start; from < end; from += pageSize {
			records, err := ReadPage(ctx, reader, stream, from, int(min(pageSize, end-from)))
			if err != nil {
				yield(Record{}, err)
				return
			}
			for _, record := range records {
				if !yield(record, nil) {
					return
				}
			}
			if len(records) < pageSize {
				return
			}
		}
	}
}

// ReadWhole reads a stream, and checks that no event is missing from it. Its memory grows with the stream, so whatever
// a request can cause uses Load or Scan instead.
func ReadWhole(ctx context.Context, reader StreamReader, stream Stream) ([]Record, error) {
	var records []Record
	for record, err := range Scan(ctx, reader, stream, 0, EndOfStream) {
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// ReadFirst gives the oldest record of a stream, if it has one.
func ReadFirst(ctx context.Context, reader StreamReader, stream Stream) (Record, bool, error) {
	records, err := ReadPage(ctx, reader, stream, 0, 1)
	if len(records) == 0 {
		return Record{}, false, err
	}
	return records[0], true, nil
}

// SeekAfter gives a revision from which a Scan meets every record of the stream that comes after a position, and less
// than a page of earlier ones. It halves the revisions before end, reading one record each time.
func SeekAfter(
	ctx context.Context, reader StreamReader, stream Stream, position Position, end domain.Revision,
) (domain.Revision, error) {
	var start domain.Revision
	for end-start >= pageSize {
		middle := start + (end-start)/2
		records, err := ReadPage(ctx, reader, stream, middle, 1)
		if err != nil {
			return 0, err
		}
		if len(records) == 0 || position.Before(records[0].Position) {
			end = middle
		} else {
			start = middle + 1
		}
	}
	return start, nil
}
