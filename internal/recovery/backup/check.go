package backup

import (
	"context"
	"errors"
	"fmt"
	"io"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/erasure"
	"linkledger/eventstore/sealing"
)

// A File is a backup that has been read to its end and found whole.
type File struct {
	Summary
	// Ledger is that of the backup's log.
	Ledger domain.Ledger
	// Encryption is what the backup needs of keys, and which its log has ever had.
	Encryption domain.Encryption

	content io.ReaderAt
	size    int64
	// opener is nil unless the backup is sealed.
	opener *sealing.Sealer
	// newest is the last event of each stream that a restore adds to.
	newest map[eventstore.Stream]eventstore.Event
	// unlisted are the blanks that no erasure has listed so far.
	unlisted map[domain.ErasedValue]bool
}

// Check reads a whole backup. The keyring may be nil, unless the backup is sealed. The content must stay open for as
// long as the File is used.
func Check(
	ctx context.Context, content io.ReaderAt, size int64, keys *sealing.Keyring, report ProgressFunc,
) (*File, error) {
	f := &File{
		content:  content,
		size:     size,
		newest:   map[eventstore.Stream]eventstore.Event{},
		unlisted: map[domain.ErasedValue]bool{},
	}
	start, err := newReader(io.NewSectionReader(content, 0, size))
	if err != nil {
		return nil, err
	}
	var needed []domain.EncryptionKeyID
	if start.summary.KeyID != "" {
		needed = append(needed, start.summary.KeyID)
		if f.opener, err = sealing.NewSealer(keys, f.Encryption.SealedWith(needed...)); err != nil {
			return nil, err
		}
	}
	f.Summary, err = f.each(ctx, Checking, report, func(l line) error {
		if l.Event == nil {
			return nil
		}
		if err := f.check(f.opener.Open(l.Event.record())); err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for value := range f.unlisted {
		return nil, fmt.Errorf("%w: the private value %q of event %d of %s %w",
			errDamaged, value.Name, value.Revision, value.Stream, eventstore.ErrUnlistedBlank)
	}
	if !f.Ledger.Exists() {
		return nil, fmt.Errorf("%w: its log was never started", errDamaged)
	}
	f.Encryption = f.Encryption.SealedWith(needed...)
	return f, nil
}

func (f *File) check(record eventstore.Record) error {
	if err := eventstore.CheckAppend(record.Stream, record.Revision-1, []eventstore.Record{record}); err != nil {
		return err
	}
	values, _ := record.StoredValues()
	for name, value := range values {
		if value.Sealed != "" {
			return fmt.Errorf("the private value %q of event %d of %s does not open",
				name, record.Revision, record.Stream)
		}
		if value.Blank != nil {
			f.unlisted[erasure.Name(record, name)] = true
		}
	}
	return f.remember(record)
}

// HasClicks reports whether the backup holds single clicks or daily totals.
func (f *File) HasClicks() bool { return f.Clicks+f.Totals > 0 }

// remember keeps what a restore needs to know of the log's own streams.
func (f *File) remember(record eventstore.Record) error {
	switch record.Stream {
	case eventstore.EpochStream, eventstore.IDStream, eventstore.DeliveryStream, eventstore.EncryptionStream,
		eventstore.ErasureStream:
	default:
		return nil
	}
	event, err := eventstore.Decode(record)
	if err != nil {
		return err
	}
	f.newest[record.Stream] = event
	switch body := event.Body.(type) {
	case domain.LogStarted:
		f.Ledger = f.Ledger.Evolve(event.Fact())
	case domain.EncryptionKeysSet:
		f.Encryption = f.Encryption.Evolve(event.Fact())
	case domain.ValuesErased:
		for _, value := range body.Values {
			delete(f.unlisted, value)
		}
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
