package clickhouse

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A DateTime64 holds the times between these. One outside them is shown as the nearer.
var (
	earliestTime = time.Date(1900, 1, 1, 0, 0, 0, 0, time.UTC)
	latestTime   = time.Date(2262, 1, 1, 0, 0, 0, 0, time.UTC)
)

// A revision is a link as it was after one event.
type revision struct {
	domain.Link
	// known is the newest revision that had been read when this row was made.
	known domain.Revision
}

// revisionsOf gives the rows that the records add or change.
func revisionsOf(ctx context.Context, log eventstore.StreamReader, records []eventstore.Record) ([]revision, error) {
	changes := map[eventstore.Stream][]eventstore.Record{}
	for _, record := range records {
		if _, ok := record.Stream.Link(); ok {
			changes[record.Stream] = append(changes[record.Stream], record)
		}
	}
	var rows []revision
	for _, changed := range changes {
		replayed, err := replay(ctx, log, changed)
		if err != nil {
			return nil, err
		}
		rows = append(rows, replayed...)
	}
	return rows, nil
}

// replay gives the revisions that one link's new records make. If they leave it purged, or erase it, it gives all
// of the link's revisions, and blanks the earlier ones.
func replay(ctx context.Context, log eventstore.StreamReader, records []eventstore.Record) ([]revision, error) {
	stream, first := records[0].Stream, records[0].Revision
	var link domain.Link
	var err error
	if first > 0 {
		// The rows hold too little of a link to carry on from, so its earlier state comes from the log.
		link, err = eventstore.LoadThrough[domain.Link](ctx, log, stream, first-1)
		if err != nil {
			return nil, err
		}
	}
	rows := make([]revision, len(records))
	for i, record := range records {
		link, err = eventstore.Fold(link, record)
		if err != nil {
			return nil, err
		}
		rows[i].Link = link
	}
	if first > 0 && (link.Purged || link.Erasure.Revision >= first) {
		earlier, err := revisionsBefore(ctx, log, stream, first)
		if err != nil {
			return nil, err
		}
		rows = append(earlier, rows...)
	}
	for i := range rows {
		rows[i].known = link.Revision
		if link.Purged || rows[i].Revision < link.Erasure.Revision {
			rows[i].Link = blanked(rows[i].Link)
		}
	}
	return rows, nil
}

// blanked gives a link without what the views would show of its destination, title and tags.
func blanked(link domain.Link) domain.Link { return link.WithoutDestinations().WithoutLabels() }

// revisionsBefore gives a link's blanked revisions up to, but not including, end.
func revisionsBefore(
	ctx context.Context, log eventstore.StreamReader, stream eventstore.Stream, end domain.Revision,
) ([]revision, error) {
	var rows []revision
	var link domain.Link
	for record, err := range eventstore.Scan(ctx, log, stream, 0, end) {
		if err != nil {
			return nil, err
		}
		link, err = eventstore.Fold(link, record)
		if err != nil {
			return nil, err
		}
		rows = append(rows, revision{Link: blanked(link)})
	}
	return rows, nil
}

func (d *Database) insertRevisions(ctx context.Context, generation string, rows []revision) error {
	if len(rows) == 0 {
		return nil
	}
	utm := func(name string) []string {
		return column(rows, func(r *revision) string { return r.URL.UTM(name) })
	}
	return d.insert(ctx, "link_revisions",
		column(rows, func(*revision) string { return generation }),
		column(rows, func(r *revision) string { return string(r.Code) }),
		column(rows, func(r *revision) uint32 { return uint32(r.Revision) }),
		column(rows, func(r *revision) uint32 { return uint32(r.known) }),
		column(rows, func(r *revision) time.Time { return r.UpdatedAt }),
		column(rows, func(r *revision) string { return string(r.Owner) }),
		column(rows, func(r *revision) string { return string(r.Title) }),
		column(rows, func(r *revision) []string {
			return column(r.Tags, func(tag *domain.Tag) string { return string(*tag) })
		}),
		column(rows, func(r *revision) string { return string(r.Standing()) }),
		column(rows, func(r *revision) bool { return r.Permanent }),
		column(rows, func(r *revision) time.Time { return storable(r.CreatedAt) }),
		column(rows, func(r *revision) *time.Time { return nullable(r.ExpiresAt) }),
		column(rows, func(r *revision) string { return r.URL.Host() }),
		utm("source"), utm("medium"), utm("campaign"), utm("term"), utm("content"),
		column(rows, func(r *revision) *time.Time { return nullable(r.StartsAt) }),
	)
}

func nullable(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(storable(t))
}

func storable(t time.Time) time.Time {
	switch {
	case t.Before(earliestTime):
		return earliestTime
	case t.After(latestTime):
		return latestTime
	}
	return t
}
