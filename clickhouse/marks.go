package clickhouse

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ReadMark gives the mark of the link views, whichever log they show, and since when they have shown its epoch.
// Views that were never filled give the zero Mark. It creates and changes nothing, and needs no check before use.
func (d *Database) ReadMark(ctx context.Context) (mark eventstore.Mark, since time.Time, err error) {
	// The schema makes link_progress first, so if this table exists then both do.
	exists, err := d.hasTable(ctx, "link_generations")
	if err != nil || !exists {
		return mark, since, unavailable(err)
	}
	var epoch, text string
	err = d.conn.QueryRow(ctx, `
		WITH (SELECT argMax(generation, at) FROM link_generations) AS live
		SELECT argMax(epoch, at), max(at), (SELECT argMax(checkpoint, at) FROM link_progress WHERE generation = live)
		FROM link_generations`).Scan(&epoch, &since, &text)
	at, _ := eventstore.ParseBookmark(text) // A damaged one proves nothing.
	return eventstore.Mark{Epoch: domain.Epoch(epoch), Bookmark: at}, since, unavailable(err)
}

// EachOutline visits what the views know of each link. Like ReadMark, it needs no check before use.
func (d *Database) EachOutline(ctx context.Context, visit func(domain.LinkOutline) error) error {
	const query = `SELECT code, owner, toString(status), destination_host, created_at, toInt64(revision), changed_at
		FROM links`
	var link domain.LinkOutline
	targets := []any{
		(*string)(&link.Code), (*string)(&link.Owner), (*string)(&link.Status), &link.Host, &link.CreatedAt,
		(*int64)(&link.Revision), &link.UpdatedAt,
	}
	return d.eachRow(ctx, query, nil, targets, func() error { return visit(link) })
}
