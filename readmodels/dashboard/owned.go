package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// An OwnedLink is a link as it is now, in a list of those that an owner has had.
type OwnedLink struct {
	domain.Link
	// Cursor continues the list after this link.
	Cursor string
}

// LinksOwnedAt lists the links that were issued by a time, counting that very instant, and that an owner has ever had.
// The last to be issued comes first. An imported link counts from its import, whatever its time of creation.
func (q *Queries) LinksOwnedAt(
	ctx context.Context, owner domain.OwnerID, at time.Time, cursorText string, limit int,
) (Page[OwnedLink], error) {
	after, err := parseCursor(cursorText)
	if err != nil {
		return Page[OwnedLink]{}, err
	}
	// The time and the cursor become one bound, since a range of an index has only one upper end.
	if after == (cursor{}) || after.createdAt > at.UnixMicro() {
		after = cursor{createdAt: at.UnixMicro() + 1}
	}
	cursorOf := func(link OwnedLink) string { return link.Cursor }
	read := func() ([]OwnedLink, error) { return q.tables.readOwned(ctx, q.tables.db, owner, after, limit+1) }
	return readPage(ctx, q, limit, cursorOf, read)
}

func (t *Tables) readOwned(
	ctx context.Context, db querier, owner domain.OwnerID, after cursor, limit int,
) ([]OwnedLink, error) {
	query := fmt.Sprintf(`SELECT issued_at, state FROM %[1]s WHERE code IN (
		SELECT code FROM (SELECT code FROM %[1]s WHERE owner = $1 AND (issued_at, code) < ($2, $3)
			ORDER BY issued_at DESC, code DESC LIMIT %[4]d) AS present
		UNION ALL
		SELECT link_code FROM (SELECT link_code FROM %[2]s
			WHERE party = $1 AND tie = '%[3]s' AND (link_issued_at, link_code) < ($2, $3)
			ORDER BY link_issued_at DESC, link_code DESC LIMIT %[4]d) AS former
	) ORDER BY issued_at DESC, code DESC LIMIT %[4]d`, t.links(), t.ties(), tieOwned, limit)
	rows, err := db.QueryContext(ctx, query, string(owner), after.createdAt, after.key)
	if err != nil {
		return nil, unavailable(err)
	}
	links, err := sqldb.Collect(rows, t.scanOwnedLink)
	return links, unavailable(err)
}

func (t *Tables) scanOwnedLink(rows *sql.Rows, owned *OwnedLink) (err error) {
	var issuedAt int64
	var state []byte
	if err := rows.Scan(&issuedAt, &state); err != nil {
		return err
	}
	if owned.Link, err = t.decodeLink(state); err != nil {
		return err
	}
	owned.Cursor = cursorAt(time.UnixMicro(issuedAt), string(owned.Code))
	return nil
}
