package backup

import (
	"context"
	"slices"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sealing"
	"linkledger/internal/sidetable"
)

// A Target is what a backup is restored into. All but Log may be nil.
type Target struct {
	Log    eventstore.Store
	Side   *sidetable.Table
	Clicks clicks.Importer
	Keys   Keys
	// afterLog runs once the log is whole and in its new epoch, before any other store is written.
	// Nothing serves the log until it has succeeded, and it runs again if the restore is resumed.
	afterLog func(context.Context) error
}

// Keys are the encryption keys of a log that is being restored. They are zero if it has none.
type Keys struct {
	// Sealing is the one that it seals with, and All are those of its key file.
	Sealing domain.EncryptionKeyID
	All     []domain.EncryptionKeyID
}

// Restored says what a restore did, besides copying.
type Restored struct {
	Resumed  bool         `json:"resumed"`
	NewEpoch domain.Epoch `json:"newEpoch"`
	// SkippedIDs is how many generated codes will never be issued, in case they were after the backup.
	SkippedIDs domain.ID `json:"skippedIds"`
}

// Restore fills an empty log, or goes on with a restore of this backup that was interrupted.
func (f *File) Restore(ctx context.Context, into Target, now time.Time, report ProgressFunc) (Restored, error) {
	finalEvents, err := f.finalEvents(now, into.Keys)
	if err != nil {
		return Restored{}, err
	}
	resumed, err := f.markUnfinished(ctx, into)
	if err != nil {
		return Restored{}, err
	}
	r := &restore{
		Target:      into,
		opener:      f.opener,
		finalEvents: finalEvents,
		result:      Restored{Resumed: resumed},
		events:      newLogFiller(into.Log),
		rows:        batch[sidetable.Row]{limit: pageSize, store: into.Side.PutRows},
		clicks:      newClickFiller(into.Clicks),
	}
	if err := f.replay(ctx, report, func(l line) error { return r.add(ctx, l) }); err != nil {
		return Restored{}, err
	}
	if err := r.finish(ctx); err != nil {
		return Restored{}, err
	}
	return r.result, nil
}

// A restore is one attempt. Every step of it can be repeated.
type restore struct {
	Target
	opener      *sealing.Sealer
	finalEvents []eventstore.Record
	result      Restored

	events *logFiller
	rows   batch[sidetable.Row]
	clicks *clickFiller
}

func (r *restore) add(ctx context.Context, l line) error {
	if l.Event != nil {
		return r.events.add(ctx, r.opener.Open(l.Event.record()), sameEvent)
	}
	if err := r.finishLog(ctx); err != nil {
		return err
	}
	switch {
	case l.Cursor != nil && r.Side != nil:
		return r.restoreCursor(ctx, *l.Cursor)
	case l.Row != nil && r.Side != nil:
		return r.rows.add(ctx, *l.Row)
	}
	return r.clicks.add(ctx, l)
}

// finishLog appends the final events. It acts once, before anything but the log is written. It reads those events
// back, since an earlier attempt may have written them.
func (r *restore) finishLog(ctx context.Context) error {
	if r.result.NewEpoch != "" {
		return nil
	}
	if err := r.events.finish(ctx, r.finalEvents); err != nil {
		return err
	}
	margin, _, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, r.Log, eventstore.IDStream)
	if err != nil {
		return err
	}
	started, _, err := eventstore.LoadLast[domain.LogStarted](ctx, r.Log, eventstore.EpochStream)
	r.result.NewEpoch = started.Epoch
	r.result.SkippedIDs = margin.Count
	if err != nil || r.afterLog == nil {
		return err
	}
	return r.afterLog(ctx)
}

// restoreCursor gives a reaction its place in the new epoch, so that it does not repeat its effects.
func (r *restore) restoreCursor(ctx context.Context, c cursor) error {
	records, err := r.Log.ReadStream(ctx, c.Stream)
	i := slices.IndexFunc(records, func(record eventstore.Record) bool { return record.ID == c.EventID })
	if err != nil || i < 0 {
		return err
	}
	return r.Side.PutCursor(ctx, c.Name, r.result.NewEpoch, records[i].Bookmark())
}

func (r *restore) finish(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.finishLog, r.rows.flush, r.clicks.finish} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return markFinished(ctx, r.Target)
}
