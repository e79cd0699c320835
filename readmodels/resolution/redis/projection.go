package redis

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"linkledger/eventstore"
)

// Progress gives the bookmark of the slowest shard, and fails unless all of them answer.
// A shard that has lost its bookmark is at the start, and is filled again from there.
func (all shards) Progress(ctx context.Context) (eventstore.Progress, error) {
	each, errs := all.progressOfEach(ctx)
	if err := cmp.Or(errs...); err != nil {
		return eventstore.Progress{}, err
	}
	return slowest(each), nil
}

func (all shards) progressOfEach(ctx context.Context) ([]eventstore.Progress, []error) {
	each := make([]eventstore.Progress, len(all))
	errs := all.each(func(i int, s shard) (err error) {
		each[i], err = s.progress(ctx)
		return err
	})
	return each, errs
}

// slowest gives the earliest bookmark, and the reason of any shard that has halted.
func slowest(each []eventstore.Progress) eventstore.Progress {
	whole := each[0]
	for _, one := range each {
		if one.Bookmark.Position.Before(whole.Bookmark.Position) {
			whole.Bookmark = one.Bookmark
		}
		whole.Halted = cmp.Or(whole.Halted, one.Halted)
	}
	return whole
}

// Halt records why the model cannot follow the log.
func (all shards) Halt(ctx context.Context, reason string) error { return all.run(ctx, "halt", reason) }

func (all shards) run(ctx context.Context, operation string, args ...string) error {
	return cmp.Or(all.each(func(_ int, s shard) error {
		_, err := s.run(ctx, operation, args...)
		return err
	})...)
}

// MarkCurrent sets the watermark of each shard that is still at the bookmark.
func (all shards) MarkCurrent(ctx context.Context, at eventstore.Bookmark, asOf time.Time) error {
	return cmp.Or(all.each(func(_ int, s shard) error { return s.markCurrent(ctx, at, asOf) })...)
}

// Apply writes the whole state of each link that changed, and the bookmark, if the model is still at from.
// In a cluster it does so for each shard on its own, from wherever in the batch that shard is.
func (all shards) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	if len(all) == 1 {
		return all[0].apply(ctx, from, records)
	}
	errs := all.each(func(_ int, s shard) error { return s.applyRest(ctx, from, records) })
	errs = slices.DeleteFunc(errs, func(err error) bool { return errors.Is(err, eventstore.ErrBookmarkMoved) })
	if len(errs) == 0 {
		return eventstore.ErrBookmarkMoved
	}
	return cmp.Or(errs...)
}
