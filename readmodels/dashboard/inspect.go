package dashboard

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"linkledger/domain"
)

// A StoredRow is a link's row exactly as it was found, for checking against the log.
type StoredRow struct {
	Code domain.Code
	// Link is nil if the state cannot be read.
	Link *domain.Link
	// filters are read as text, so that a value of the wrong type is a wrong column and not a failed query.
	filters [len(filterColumns)]string
}

var filterColumns = [...]string{
	"owner",
	"created_at",
	"standing",
	"expires_at",
	"expiry_due",
	"deleted_at",
	"target",
	"tags",
	"search",
	"domain",
	"custom",
}

// WrongColumns names the filter columns that are not what they should be for the link.
func (s StoredRow) WrongColumns(link domain.Link) ([]string, error) {
	row, err := rowOf(link)
	var wrong []string
	for i, want := range [len(filterColumns)]any{
		row.Owner, row.CreatedAt, row.Standing, row.ExpiresAt, row.ExpiryDue, row.DeletedAt, row.Target, row.Tags, row.Search, row.Domain, row.Custom,
	} {
		if s.filters[i] != fmt.Sprint(want) {
			wrong = append(wrong, filterColumns[i])
		}
	}
	return wrong, err
}

// Inspect gives up to limit rows in order of code, and the cursor of the rest. The first cursor and the last are empty.
func (t *Tables) Inspect(ctx context.Context, cursor string, limit int) (found []StoredRow, next string, err error) {
	columns := "code, state"
	for _, name := range filterColumns {
		columns += ", " + name
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE code >= $1 ORDER BY code LIMIT %d", columns, t.links(), limit+1)
	rows, err := t.db.QueryContext(ctx, query, cursor)
	if err != nil {
		return nil, "", unavailable(err)
	}
	defer rows.Close()
	for rows.Next() {
		var row StoredRow
		var state []byte
		targets := []any{&row.Code, &state}
		for i := range row.filters {
			targets = append(targets, &row.filters[i])
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, "", unavailable(err)
		}
		if json.Unmarshal(state, &row.Link) != nil {
			row.Link = nil
		}
		found = append(found, row)
	}
	if len(found) > limit {
		found, next = found[:limit], string(found[limit].Code)
	}
	return found, next, unavailable(rows.Err())
}

// Missing gives those of the codes that have no row. There must be at least one to look for.
func (t *Tables) Missing(ctx context.Context, codes []domain.Code) ([]domain.Code, error) {
	var args arguments
	query := fmt.Sprintf("SELECT code FROM %s WHERE code IN (%s)", t.links(), addAll(&args, codes))
	rows, err := t.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	defer rows.Close()
	present := map[domain.Code]bool{}
	for rows.Next() {
		var code domain.Code
		if err := rows.Scan(&code); err != nil {
			return nil, unavailable(err)
		}
		present[code] = true
	}
	return slices.DeleteFunc(
			slices.Clone(codes),
			func(code domain.Code) bool { return present[code] },
		), unavailable(
			rows.Err(),
		)
}
