package backup

import (
	"context"
	"slices"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

// A Target is what a backup is restored into. All but Log may be nil.
type Target struct {
	Log    eventstore.Store
	Side   *sidetable.Table
	Clicks clicks.Importer
	// AfterLog runs once the log is whole and in its new epoch, before any other store is written.
	// Nothing serves the log until it has succeeded, and it runs again if the restore is resumed.
	AfterLog func(context.Context) error
}

// Restored says what a restore did, besides copying.
type Restored struct {
	Resumed  bool         `json:"resumed"`
	NewEpoch domain.Epoch `json:"newEpoch"`
	// SkippedIDs is how many generated codes will never be issued, in case they were after the backup.
	SkippedIDs domain.ID `json:"skippedIds"`
}

// Restore fills an empty log, or goes on with a restore of this backup that was interrupted.
func (f *File) Restore(ctx context.Context, into Target, now time.Time, report Report) (Restored, error) {
	closing, err := f.closingEvents(now)
	if err != nil {
		return Restored{}, err
	}
	resumed, err := f.claim(ctx, into)
	if err != nil {
		return Restored{}, err
	}
	r := &restore{
		Target:  into,
		closing: closing,
		result:  Restored{Resumed: resumed},
		events: newLogFiller(
			into.Log,
		),
		rows:   batch[sidetable.Row]{limit: pageSize, store: into.Side.PutRows},
		clicks: newClickFiller(into.Clicks),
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
	closing []eventstore.Record
	result  Restored

	events *logFiller
	rows   batch[sidetable.Row]
	clicks *clickFiller
}

func (r *restore) add(ctx context.Context, l line) error {
	if l.Event != nil {
		return r.events.add(ctx, l.Event.record(), sameBytes)
	}
	if err := r.closeLog(ctx); err != nil {
		return err
	}
	switch {
	case l.Cursor != nil && r.Side != nil:
		return r.carry(ctx, *l.Cursor)
	case l.Row != nil && r.Side != nil:
		return r.rows.add(ctx, *l.Row)
	}
	return r.clicks.add(ctx, l)
}

// closeLog acts once, before anything but the log is written. It reads the closing events back, since they may be an
// earlier attempt's.
func (r *restore) closeLog(ctx context.Context) error {
	if r.result.NewEpoch != "" {
		return nil
	}
	if err := r.events.finish(ctx, r.closing); err != nil {
		return err
	}
	margin, _, err := eventstore.LoadLast[domain.IDBlockReserved](ctx, r.Log, eventstore.IDStream)
	if err != nil {
		return err
	}
	started, _, err := eventstore.LoadLast[domain.LogStarted](ctx, r.Log, eventstore.EpochStream)
	r.result.NewEpoch, r.result.SkippedIDs = started.Epoch, margin.Count
	if err != nil || r.AfterLog == nil {
		return err
	}
	return r.AfterLog(ctx)
}

// carry gives a reactor its place in the new epoch, so that it does not repeat its effects.
func (r *restore) carry(ctx context.Context, c cursor) error {
	records, err := r.Log.ReadStream(ctx, c.Stream)
	i := slices.IndexFunc(records, func(record eventstore.Record) bool { return record.ID == c.EventID })
	if err != nil || i < 0 {
		return err
	}
	return r.Side.PutCursor(ctx, c.Name, r.result.NewEpoch, records[i].Bookmark())
}

func (r *restore) finish(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.closeLog, r.rows.flush, r.clicks.finish} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return release(ctx, r.Target)
}
