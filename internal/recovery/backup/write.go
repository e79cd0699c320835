package backup

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sealing"
	"linkledger/internal/sidetable"
)

// A Source is what a backup is taken from. It may be in use. All but Log may be nil.
type Source struct {
	Log    eventstore.Store
	Side   *sidetable.Table
	Clicks clicks.Exporter
	// Sealer seals every private value of the backup, whether or not the log has it sealed.
	Sealer *sealing.Sealer
}

// Write writes a backup, dated now.
func Write(ctx context.Context, out io.Writer, from Source, now time.Time, report ProgressFunc) (Summary, error) {
	if err := checkFinished(ctx, from.Log, from.Side); err != nil {
		return Summary{}, err
	}
	started, _, err := eventstore.LoadLast[domain.LogStarted](ctx, from.Log, eventstore.EpochStream)
	if err != nil {
		return Summary{}, err
	}
	if started.Epoch == "" {
		return Summary{}, errors.New("the event store holds no log")
	}
	buffered := bufio.NewWriterSize(out, bufferSize)
	zipped, _ := gzip.NewWriterLevel(buffered, gzip.BestSpeed) // Only a bad level fails.
	digest := sha256.New()
	w := &writer{
		lines:    json.NewEncoder(io.MultiWriter(zipped, digest)),
		report:   report,
		progress: Progress{Stage: Writing},
	}
	head := header{Format: formatName, Version: formatVersion, Time: domain.Instant(now), Epoch: started.Epoch}
	if head.KeyID = from.Sealer.KeyID(); head.KeyID != "" {
		head.Version = sealedVersion
	}
	if err := w.putAll(ctx, head, from); err != nil {
		return Summary{}, err
	}
	end := trailer{Counts: w.progress.Counts, SHA256: hex.EncodeToString(digest.Sum(nil))}
	if err := errors.Join(w.put(line{Trailer: &end}), zipped.Close(), buffered.Flush()); err != nil {
		return Summary{}, err
	}
	report.send(w.progress)
	return Summary{Time: head.Time, Epoch: head.Epoch, KeyID: head.KeyID, Counts: end.Counts, SHA256: end.SHA256}, nil
}

type writer struct {
	lines    *json.Encoder
	written  int
	report   ProgressFunc
	progress Progress
}

func (w *writer) put(l line) error {
	w.progress.add(l)
	if w.written%reportEvery == 0 {
		w.report.send(w.progress)
	}
	w.written++
	return w.lines.Encode(l)
}

// putAll writes every line but the trailer. The stores may be in use, so it reads cursors before the log's head, which
// makes each name an event of the backup. It reads the other rows afterwards, so that each report has its contact.
func (w *writer) putAll(ctx context.Context, head header, from Source) (err error) {
	var cursors map[string]eventstore.Bookmark
	if from.Side != nil {
		if cursors, err = from.Side.Cursors(ctx, head.Epoch); err != nil {
			return err
		}
	}
	if err := w.put(line{Header: &head}); err != nil {
		return err
	}
	if err := w.putEvents(ctx, from); err != nil {
		return err
	}
	if from.Side != nil {
		if err := w.putSide(ctx, from.Side, head.Epoch, cursors); err != nil {
			return err
		}
	}
	if from.Clicks == nil {
		return nil
	}
	return from.Clicks.Export(ctx,
		func(boundary time.Time) error { return w.put(line{Boundary: &boundary}) },
		func(total clicks.Total) error { return w.put(line{Total: &total}) },
		func(click clicks.Click) error { return w.put(line{Click: &click}) })
}

// putEvents writes the log up to its head. An erasure that comes meanwhile blanks the events that are read after it, so
// the backup then goes on until it has that erasure too.
func (w *writer) putEvents(ctx context.Context, from Source) error {
	end, err := from.Log.Head(ctx)
	if err != nil {
		return err
	}
	for written := (eventstore.Position{}); written.Before(end); {
		if err := w.putEventsBetween(ctx, from, written, end); err != nil {
			return err
		}
		lastErasure, _, err := from.Log.ReadLast(ctx, eventstore.ErasureStream)
		if err != nil {
			return err
		}
		written = end
		end = lastErasure.Position
	}
	return nil
}

func (w *writer) putEventsBetween(ctx context.Context, from Source, after, through eventstore.Position) error {
	records := pager{log: from.Log, after: after}
	for {
		record, found, err := records.next(ctx)
		if err != nil || !found || through.Before(record.Position) {
			return err
		}
		// A backup with such a value could not be restored whole, and must not take the place of one that can.
		_, err = record.PrivateValues()
		if errors.Is(err, eventstore.ErrUnlistedBlank) || errors.Is(err, eventstore.ErrSealed) {
			return record.Fault(err)
		}
		if record, err = from.Sealer.Seal(record); err != nil {
			return err
		}
		w.progress.Done = float64(record.Position.Commit) / float64(max(through.Commit, 1))
		if err := w.put(line{Event: eventOf(record)}); err != nil {
			return err
		}
	}
}

func (w *writer) putSide(
	ctx context.Context, table *sidetable.Table, epoch domain.Epoch, cursors map[string]eventstore.Bookmark,
) error {
	for _, name := range slices.Sorted(maps.Keys(cursors)) {
		at := cursors[name]
		if at.Stream == "" {
			continue
		}
		if err := w.put(line{Cursor: &cursor{Name: name, Stream: at.Stream, EventID: at.EventID}}); err != nil {
			return err
		}
	}
	return table.EachRow(ctx, func(row sidetable.Row) error {
		// A key that ends in the epoch, as that of mail's last failure does, means nothing after a restore.
		if strings.HasSuffix(row.Key, "/"+string(epoch)) {
			return nil
		}
		return w.put(line{Row: &row})
	})
}
