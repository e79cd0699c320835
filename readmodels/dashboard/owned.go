package dashboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// An OwnedLink is a link as it is now, in a list of those that an account had at some time.
type OwnedLink struct {
	domain.Link
	// Cursor continues the list after this link.
	Cursor string
}

// LinksOwnedAt lists the links that an account had at a time, counting events of that very instant. The last to be
// issued comes first. An imported link counts from its import, whatever its time of creation.
func (q *Queries) LinksOwnedAt(
	ctx context.Context, owner domain.AccountID, at time.Time, cursorText string, limit int,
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
	ctx context.Context, db querier, owner domain.AccountID, after cursor, limit int,
) ([]OwnedLink, error) {
	query := fmt.Sprintf(`SELECT issued_at, state FROM %s WHERE owner = $1 AND (issued_at, code) < ($2, $3)
		ORDER BY issued_at DESC, code DESC LIMIT %d`, t.links(), limit)
	rows, err := db.QueryContext(ctx, query, string(owner), after.createdAt, after.key)
	if err != nil {
		return nil, unavailable(err)
	}
	links, err := sqldb.Collect(rows, scanOwnedLink)
	return links, unavailable(err)
}

func scanOwnedLink(rows *sql.Rows, owned *OwnedLink) error {
	var issuedAt int64
	var state []byte
	if err := rows.Scan(&issuedAt, &state); err != nil {
		return err
	}
	if json.Unmarshal(state, &owned.Link) != nil {
		return errDamagedRow
	}
	owned.Cursor = cursorAt(time.UnixMicro(issuedAt), string(owned.Code))
	return nil
}
