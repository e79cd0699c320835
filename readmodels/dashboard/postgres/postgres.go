// Package postgres keeps the dashboard in PostgreSQL, for any number of processes.
package postgres

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore/sealing"
	"linkledger/internal/sqldb"
	"linkledger/readmodels/dashboard"
)

// Open connects, and creates the tables if they are missing. Several processes may do so at once.
// If waiting for the server could help, the error wraps dashboard.ErrUnavailable.
func Open(ctx context.Context, url string, epoch domain.Epoch, sealer *sealing.Sealer) (*dashboard.Tables, error) {
	db, err := sqldb.SharedPostgres().Open(url)
	if err != nil {
		return nil, err
	}
	tables, err := dashboard.Open(ctx, db, dialect{}, epoch, sealer)
	if err != nil && !sqldb.IsRefusal(err) {
		return nil, fmt.Errorf("%w: %w", dashboard.ErrUnavailable, err)
	}
	return tables, err
}

// New gives the tables that Open has created, or will have before their first use, on another handle.
func New(db *sql.DB, epoch domain.Epoch, sealer *sealing.Sealer) *dashboard.Tables {
	return dashboard.New(db, dialect{}, epoch, sealer)
}

type dialect struct{}

func (dialect) Prepare(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, "SELECT pg_advisory_xact_lock(hashtext('linkledger dashboard'))")
	return err
}

func (dialect) HasTableQuery() string { return "SELECT count(to_regclass($1))" }

func (dialect) BytewiseText() string { return `TEXT COLLATE "C"` }

const tagArray = `string_to_array(btrim(tags, E'\n'), E'\n')`

// The index of words is in two halves, by a hash, because PostgreSQL before version 18 builds one on a single core.
const (
	lowerHalf = "lengthy = 0 AND target < 4611686018427387904"
	upperHalf = "lengthy = 0 AND target >= 4611686018427387904"
)

func (dialect) SearchIndexes(table string) dashboard.SearchIndexes {
	return dashboard.SearchIndexes{
		Parts: [][]string{
			wordIndex(table, lowerHalf),
			wordIndex(table, upperHalf),
			{"CREATE INDEX ON " + table + " USING gin (" + tagArray + ")"},
		},
		Finish:    []string{"ALTER TABLE " + table + " ALTER state SET STATISTICS 0", "ANALYZE " + table},
		Condition: "(" + lowerHalf + " OR " + upperHalf + " OR lengthy = 1)",
	}
}

// wordIndex gives the statements that index the words of the rows that meet a condition.
func wordIndex(table, condition string) []string {
	name := "dashboard_words_" + strings.ToLower(rand.Text()[:8])
	create := "CREATE INDEX " + name + " ON " + table + " USING gin (search %s.gin_trgm_ops) WHERE " + condition
	// The extension may already be installed in a schema that is not on the search path.
	const extensionSchema = "(SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_trgm')"
	return []string{
		"SET LOCAL maintenance_work_mem = '128MB'",
		"CREATE EXTENSION IF NOT EXISTS pg_trgm",
		"DO $$ BEGIN EXECUTE format('" + create + "', " + extensionSchema + "); END $$",
	}
}

func (dialect) BulkStatements() []string { return nil }

func (dialect) TagCondition(placeholder string) string {
	return tagArray + " @> ARRAY[" + placeholder + "::text]"
}

// IsRareTag asks whether the tag is missing from the planner's sample. The planner takes such a tag
// to be on as many as one link in 200, and so might go through every link in search of a page.
func (dialect) IsRareTag(ctx context.Context, db *sql.DB, table string, tag domain.Tag) (rare bool, err error) {
	const query = `SELECT NOT EXISTS (
		SELECT FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_namespace n ON n.oid = relnamespace
		JOIN pg_stats ON (schemaname, tablename) = (n.nspname, c.relname)
		WHERE indrelid = to_regclass($1) AND $2::text = ANY (most_common_elems::text::text[]))`
	err = db.QueryRowContext(ctx, query, table, string(tag)).Scan(&rare)
	return rare, err
}

func (dialect) PutLinks(ctx context.Context, tx *sql.Tx, table string, rows []dashboard.Row) error {
	const columns = `$1::text[], $2::text[], $3::bigint[], $4::text[], $5::bigint[], $6::bigint[], $7::bigint[],
		$8::bigint[], $9::text[], $10::text[], $11::text[], $12::text[], $13::bigint[], $14::bigint[],
		$15::bigint[], $16::bigint[], $17::bigint[], $18::bigint[], $19::text[], $20::bigint[], $21::text[]`
	_, err := tx.ExecContext(ctx, "INSERT INTO "+table+" SELECT * FROM unnest("+columns+")"+dashboard.UpsertClause,
		column(rows, func(r dashboard.Row) string { return string(r.Code) }),
		column(rows, func(r dashboard.Row) string { return string(r.Owner) }),
		column(rows, func(r dashboard.Row) int64 { return r.CreatedAt }),
		column(rows, func(r dashboard.Row) string { return string(r.Standing) }),
		column(rows, func(r dashboard.Row) int64 { return r.ExpiresAt }),
		column(rows, func(r dashboard.Row) int64 { return r.ExpiryDue }),
		column(rows, func(r dashboard.Row) int64 { return r.DeletedAt }),
		column(rows, func(r dashboard.Row) int64 { return r.Target }),
		column(rows, func(r dashboard.Row) string { return r.Tags }),
		column(rows, func(r dashboard.Row) string { return r.Search }),
		column(rows, func(r dashboard.Row) string { return r.State }),
		column(rows, func(r dashboard.Row) string { return r.Domain }),
		column(rows, func(r dashboard.Row) int64 { return r.Custom }),
		column(rows, func(r dashboard.Row) int64 { return r.Lengthy }),
		column(rows, func(r dashboard.Row) int64 { return r.Address }),
		column(rows, func(r dashboard.Row) int64 { return r.IssuedAt }),
		column(rows, func(r dashboard.Row) int64 { return r.StartsAt }),
		column(rows, func(r dashboard.Row) int64 { return r.RetainedFrom }),
		column(rows, func(r dashboard.Row) string { return string(r.ShortDomain) }),
		column(rows, func(r dashboard.Row) int64 { return r.Branches }),
		column(rows, func(r dashboard.Row) string { return r.ExternalID }),
	)
	return err
}

// Unindex has nothing to do, since PostgreSQL keeps its own indexes up to date.
func (dialect) Unindex(context.Context, *sql.Tx, string, []domain.Code) error { return nil }

// Index has nothing to do either.
func (dialect) Index(context.Context, *sql.Tx, string, []domain.Code, int) error { return nil }

// Scrub replaces the planner's samples of the links. Old rows stay in PostgreSQL's files until it reuses them.
func (dialect) Scrub(ctx context.Context, db *sql.DB, table string, _ bool) error {
	_, err := db.ExecContext(ctx, "ANALYZE "+table)
	return err
}

func (dialect) RowKey() string { return "code" }

// Lookups gives none, since the planner finds the indexes of words and tags.
func (dialect) Lookups(string, domain.OwnerID, domain.Tag, []string) []dashboard.Lookup { return nil }

func column[T any](rows []dashboard.Row, value func(dashboard.Row) T) []T {
	values := make([]T, len(rows))
	for i, row := range rows {
		values[i] = value(row)
	}
	return values
}
