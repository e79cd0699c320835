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
	"linkledger/internal/sidetable"
)

// A Source is what a backup is taken from. It may be in use. Side and Clicks may be nil.
type Source struct {
	Log    eventstore.Store
	Side   *sidetable.Table
	Clicks clicks.Exporter
}

// Write writes a backup, dated now.
func Write(ctx context.Context, out io.Writer, from Source, now time.Time, report Report) (Summary, error) {
	if err := checkFinished(ctx, from.Log, from.Side); err != nil {
		return Summary{}, err
	}
	ledger, _, err := eventstore.LoadLast[domain.LogStarted](ctx, from.Log, eventstore.EpochStream)
	if err != nil {
		return Summary{}, err
	}
	if ledger.Epoch == "" {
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
	head := header{Format: formatName, Version: formatVersion, Time: domain.Instant(now), Epoch: ledger.Epoch}
	if err := w.putAll(ctx, head, from); err != nil {
		return Summary{}, err
	}
	end := trailer{Counts: w.progress.Counts, SHA256: hex.EncodeToString(digest.Sum(nil))}
	if err := errors.Join(w.put(line{Trailer: &end}), zipped.Close(), buffered.Flush()); err != nil {
		return Summary{}, err
	}
	report.tell(w.progress)
	return Summary{Time: head.Time, Epoch: head.Epoch, Counts: end.Counts, SHA256: end.SHA256}, nil
}

type writer struct {
	lines    *json.Encoder
	written  int
	report   Report
	progress Progress
}

func (w *writer) put(l line) error {
	if w.progress.add(l); w.written%reportEvery == 0 {
		w.report.tell(w.progress)
	}
	w.written++
	return w.lines.Encode(l)
}

// putAll reads cursors before the log is cut, so that each names an event of the
// backup, and other rows afterwards, so that each report has its contact.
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
	if err := w.putEvents(ctx, from.Log); err != nil {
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

func (w *writer) putEvents(ctx context.Context, log eventstore.Reader) error {
	cut, err := log.Head(ctx)
	if err != nil {
		return err
	}
	records := pager{log: log}
	for {
		record, found, err := records.next(ctx)
		if err != nil || !found || cut.Before(record.Position) {
			return err
		}
		w.progress.Done = float64(record.Position.Commit) / float64(max(cut.Commit, 1))
		if err := w.put(line{Event: eventOf(record)}); err != nil {
			return err
		}
	}
}

func (w *writer) putSide(
	ctx context.Context, table *sidetable.Table, epoch domain.Epoch, cursors map[string]eventstore.Bookmark,
) error {
	for _, name := range slices.Sorted(maps.Keys(cursors)) {
		if at := cursors[name]; at.Stream != "" {
			if err := w.put(line{Cursor: &cursor{Name: name, Stream: at.Stream, EventID: at.EventID}}); err != nil {
				return err
			}
		}
	}
	return table.EachRow(ctx, func(row sidetable.Row) error {
		// Such a row, as of a webhook's last failure, ends with its epoch.
		if strings.HasSuffix(row.Key, "/"+string(epoch)) {
			return nil
		}
		return w.put(line{Row: &row})
	})
}
