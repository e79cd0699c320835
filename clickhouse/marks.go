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
	// This table is the last of the two to be made.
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
	rows, err := d.conn.Query(ctx,
		"SELECT code, owner, toString(status), destination_host, created_at, revision, changed_at FROM links")
	if err != nil {
		return unavailable(err)
	}
	defer rows.Close() //nolint:errcheck // Err reports the same.
	for rows.Next() {
		var outline domain.LinkOutline
		var code, owner, status string
		var revision uint32
		err := rows.Scan(&code, &owner, &status, &outline.Host, &outline.CreatedAt, &revision, &outline.UpdatedAt)
		if err != nil {
			return unavailable(err)
		}
		outline.Code = domain.Code(code)
		outline.Owner = domain.AccountID(owner)
		outline.Status = domain.Status(status)
		outline.Revision = domain.Revision(revision)
		if err := visit(outline); err != nil {
			return err
		}
	}
	return unavailable(rows.Err())
}
