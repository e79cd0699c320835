package queries

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

// readFeedBatch reads the next events of some owners. The dashboard only says where the log has them.
func (r *changeReader) readFeedBatch(ctx context.Context, limit int) error {
	feed, err := r.config.Dashboard.Feed(ctx, r.scope.owners(), r.after, limit+1)
	if err != nil {
		return err
	}
	r.hasMore = false
	if feed.Through.Before(r.after) {
		// The dashboard is being filled again, and has not yet come as far as the client.
		r.stale = true
		return nil
	}
	if r.cursor.Scope != r.scope.digest(feed.Began, r.after) {
		return errCursorOfOtherLinks
	}
	r.hasMore = len(feed.Entries) > limit
	for _, entry := range feed.Entries {
		if r.isFull(limit) {
			r.hasMore = true
			break
		}
		record, err := readEvent(ctx, r.config.Log, eventstore.LinkStream(entry.Code), entry.Revision)
		if err != nil {
			return err
		}
		if err := r.take(ctx, entry.Code, record); err != nil {
			return err
		}
	}
	r.cursor.Scope = r.scope.digest(feed.Began, r.after)
	return nil
}

// readLogBatch reads the next events of every link. The cursor stays on a link's event where it can, since any other
// might be lost in a restore that has cost the client nothing.
func (r *changeReader) readLogBatch(ctx context.Context, limit int) error {
	const batchSize = 500
	if r.cursor.Scope != r.scope.digest(nil, r.after) {
		return errCursorOfOtherLinks
	}
	records, err := r.config.Log.ReadAll(ctx, r.after, batchSize)
	if err != nil {
		return err
	}
	r.hasMore = len(records) == batchSize
	for _, record := range records {
		code, isLink := record.Stream.Link()
		if !isLink {
			continue
		}
		if r.isFull(limit) {
			r.hasMore = true
			return nil
		}
		if err := r.take(ctx, code, record); err != nil {
			return err
		}
	}
	if r.hasMore && len(r.records) == 0 {
		r.moveTo(records[batchSize-1])
	}
	return nil
}

// skipToNow puts the cursor at the end of the log.
func (r *changeReader) skipToNow(ctx context.Context) error {
	newest, err := r.config.Log.Newest(ctx)
	if err != nil {
		return err
	}
	last, _, err := r.config.Log.ReadLast(ctx, newest.Stream)
	if err != nil {
		return err
	}
	r.moveTo(last)
	r.cursor.Listing = r.listing
	// The client will list its links next, and that list must not be older than the cursor.
	if _, err := r.config.Dashboard.AwaitPosition(ctx, r.after); err != nil {
		return err
	}
	feed, err := r.config.Dashboard.Feed(ctx, r.scope.owners(), r.after, 1)
	if err == nil && feed.Through.Before(r.after) {
		return fmt.Errorf("%w: it is behind the log", dashboard.ErrUnavailable)
	}
	r.cursor.Scope = r.scope.digest(feed.Began, r.after)
	return err
}

// readEvent reads an event that the log was just seen to have.
func readEvent(
	ctx context.Context, log eventstore.Reader, stream eventstore.Stream, revision domain.Revision,
) (eventstore.Record, error) {
	records, err := eventstore.ReadPage(ctx, log, stream, revision, 1)
	if err != nil {
		return eventstore.Record{}, err
	}
	if len(records) == 0 {
		return eventstore.Record{}, fmt.Errorf(
			"%w: it no longer has event %d of %s", eventstore.ErrUnavailable, revision, stream)
	}
	return records[0], nil
}
