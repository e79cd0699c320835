package dashboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/internal/sqldb"
)

// A StoredRow is a link's row exactly as it was found, for checking against the log.
type StoredRow struct {
	Code domain.Code
	// Link is nil if the state cannot be read.
	Link *domain.Link
	// filters are read as text, so that a value of the wrong type is a wrong column and not a failed query.
	filters [len(filterColumns)]string
	tables  *Tables
}

var filterColumns = [...]string{
	"owner", "created_at", "standing", "expires_at", "expiry_due", "deleted_at",
	"target", "tags", "search", "domain", "custom", "address",
	"starts_at", "retained_from", "short_domain", "branches", "external_id",
}

// WrongColumns names the filter columns that are not what they should be for the link.
func (s StoredRow) WrongColumns(link domain.Link) ([]string, error) {
	row, err := s.tables.rowOf(link)
	var wrong []string
	wanted := [len(filterColumns)]any{
		row.Owner, row.CreatedAt, row.Standing, row.ExpiresAt, row.ExpiryDue, row.DeletedAt,
		row.Target, row.Tags, row.Search, row.Domain, row.Custom, row.Address,
		row.StartsAt, row.RetainedFrom, row.ShortDomain, row.Branches, row.ExternalID,
	}
	for i, want := range wanted {
		if s.filters[i] != fmt.Sprint(want) {
			wrong = append(wrong, filterColumns[i])
		}
	}
	return wrong, err
}

// Inspect gives up to limit rows in order of code, and the cursor of the rest. The first cursor and the last are empty.
func (t *Tables) Inspect(ctx context.Context, cursor string, limit int) (found []StoredRow, next string, err error) {
	columns := "code, state, " + strings.Join(filterColumns[:], ", ")
	query := fmt.Sprintf("SELECT %s FROM %s WHERE code >= $1 ORDER BY code LIMIT %d", columns, t.links(), limit+1)
	rows, err := t.db.QueryContext(ctx, query, cursor)
	if err != nil {
		return nil, "", unavailable(err)
	}
	found, err = sqldb.Collect(rows, t.scanStoredRow)
	if len(found) > limit {
		return found[:limit], string(found[limit].Code), nil
	}
	return found, "", unavailable(err)
}

func (t *Tables) scanStoredRow(rows *sql.Rows, row *StoredRow) error {
	var state []byte
	targets := []any{&row.Code, &state}
	for i := range row.filters {
		targets = append(targets, &row.filters[i])
	}
	if err := rows.Scan(targets...); err != nil {
		return err
	}
	row.tables = t
	link, err := t.decodeLink(state)
	if errors.Is(err, errDamagedRow) {
		return nil
	}
	row.Link = &link
	return err
}

// Missing gives those of the codes that have no row. There must be at least one to look for.
func (t *Tables) Missing(ctx context.Context, codes []domain.Code) ([]domain.Code, error) {
	var args arguments
	query := fmt.Sprintf("SELECT code FROM %s WHERE code IN (%s)", t.links(), addAll(&args, codes))
	present, err := readColumn[domain.Code](ctx, t.db, query, args...)
	if err != nil {
		return nil, err
	}
	slices.Sort(present)
	isPresent := func(code domain.Code) bool {
		_, found := slices.BinarySearch(present, code)
		return found
	}
	return slices.DeleteFunc(slices.Clone(codes), isPresent), nil
}
