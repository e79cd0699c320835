package backup

import (
	"context"
	"errors"
	"fmt"
	"io"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A File is a backup that has been read to its end and found whole.
type File struct {
	Summary
	// Ledger is that of the backup's log.
	Ledger domain.Ledger

	content io.ReaderAt
	size    int64
	// newest is the last event of each stream that a restore adds to.
	newest map[eventstore.Stream]eventstore.Event
}

// Check reads a whole backup. The content must stay open for as long as the File is used.
func Check(ctx context.Context, content io.ReaderAt, size int64, report ProgressFunc) (*File, error) {
	f := &File{content: content, size: size, newest: map[eventstore.Stream]eventstore.Event{}}
	var err error
	f.Summary, err = f.each(ctx, Checking, report, func(l line) error {
		if l.Event == nil {
			return nil
		}
		record := l.Event.record()
		if err := eventstore.CheckAppend(record.Stream, record.Revision-1, []eventstore.Record{record}); err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
		return f.remember(record)
	})
	if err != nil {
		return nil, err
	}
	if !f.Ledger.Exists() {
		return nil, fmt.Errorf("%w: its log was never started", errDamaged)
	}
	return f, nil
}

// HasClicks reports whether the backup holds single clicks or daily totals.
func (f *File) HasClicks() bool { return f.Clicks+f.Totals > 0 }

// remember keeps what a restore needs to know of the streams that it adds to.
func (f *File) remember(record eventstore.Record) error {
	switch record.Stream {
	case eventstore.EpochStream, eventstore.IDStream, eventstore.DeliveryStream:
	default:
		return nil
	}
	event, err := eventstore.Decode(record)
	if err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	f.newest[record.Stream] = event
	if record.Stream == eventstore.EpochStream {
		f.Ledger = f.Ledger.Evolve(event.Fact())
	}
	return nil
}

// each visits the lines between the header and the trailer.
func (f *File) each(ctx context.Context, stage Stage, report ProgressFunc, visit func(line) error) (Summary, error) {
	in := io.NewSectionReader(f.content, 0, f.size)
	r, err := newReader(in)
	if err != nil {
		return Summary{}, err
	}
	for ctx.Err() == nil {
		l, err := r.next()
		ended := errors.Is(err, io.EOF)
		if ended || r.number%reportEvery == 0 {
			offset, _ := in.Seek(0, io.SeekCurrent) // It cannot fail.
			report.send(Progress{Stage: stage, Counts: r.summary.Counts, Done: float64(offset) / float64(f.size)})
		}
		if ended {
			return r.summary, nil
		}
		if err == nil {
			err = visit(l)
		}
		if err != nil {
			return Summary{}, err
		}
	}
	return Summary{}, ctx.Err()
}

// replay visits the lines again, and makes sure that they were the ones that were checked.
func (f *File) replay(ctx context.Context, report ProgressFunc, visit func(line) error) error {
	again, err := f.each(ctx, Restoring, report, visit)
	if err == nil && again.SHA256 != f.SHA256 {
		return fmt.Errorf("%w: it changed while it was being restored", errDamaged)
	}
	return err
}
