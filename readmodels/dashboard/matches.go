package dashboard

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// These two queries serve a list that is ordered by something which the tables do not hold.

// A Match is a link that a filter picks.
type Match struct {
	Code domain.Code
	// CreatedAt is in Unix microseconds.
	CreatedAt int64
}

// Matches gives the links that a filter picks, in no order. If there are more than limit, it gives at least limit.
// It does not wait for the tables.
func (q *Queries) Matches(ctx context.Context, filter Filter, limit int, now time.Time) ([]Match, error) {
	var args arguments
	query := fmt.Sprintf("SELECT code, created_at FROM %s WHERE %s LIMIT %d",
		q.tables.links(), q.tables.conditions(&args, filter, indexedDomain, now), limit)
	rows, err := q.tables.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	matches, err := sqldb.Collect(rows, func(rows *sql.Rows, match *Match) error {
		return rows.Scan(&match.Code, &match.CreatedAt)
	})
	if err != nil || filter.ShortURL.Word == "" {
		return matches, unavailable(err)
	}
	named, err := q.tables.finder(filter, now).findByShortURL(ctx, cursor{}, limit)
	for _, link := range named {
		if match := (Match{Code: link.Code, CreatedAt: link.CreatedAt.UnixMicro()}); !slices.Contains(matches, match) {
			matches = append(matches, match)
		}
	}
	return matches, err
}

// LinksByCode gives those of the links that the tables hold. It does not wait for the tables.
func (q *Queries) LinksByCode(ctx context.Context, codes []domain.Code) (map[domain.Code]domain.Link, error) {
	const codesAtOnce = 200
	byCode := map[domain.Code]domain.Link{}
	for part := range slices.Chunk(codes, codesAtOnce) {
		var args arguments
		query := "SELECT state FROM " + q.tables.links() + " WHERE code IN (" + addAll(&args, part) + ")"
		links, err := q.tables.readLinks(ctx, q.tables.db, query, args...)
		if err != nil {
			return nil, err
		}
		for _, link := range links {
			byCode[link.Code] = link
		}
	}
	return byCode, nil
}
