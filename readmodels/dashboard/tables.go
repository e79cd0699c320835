// Package dashboard is the read model behind lists and searches.
// It keeps every link, account, appeal, report and sweep in SQL tables.
package dashboard

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/eventstore/sealing"
	"linkledger/internal/sqldb"
)

// layout is raised when the tables change, or the way in which their columns are worked out.
// They hold nothing that the log lacks, so a new layout is rebuilt and not migrated.
const layout = 10

// ErrUnavailable means that the dashboard's database gave no answer.
var ErrUnavailable = errors.New("the dashboard is unavailable")

var (
	errDamagedRow  = errors.New("a row is damaged; `projections rebuild dashboard` replaces it")
	errOtherSource = errors.New("its tables come from an earlier epoch or release, or are sealed otherwise; " +
		"starting a worker, or `projections rebuild dashboard`, replaces them")
)

// A Dialect is what differs between the databases that can hold the tables.
type Dialect interface {
	// Prepare runs first in a transaction that changes the schema. It keeps every other one out until that ends.
	Prepare(ctx context.Context, tx *sql.Tx) error
	// HasTableQuery gives a query that counts the tables named $1.
	HasTableQuery() string
	// BytewiseText is the type of text that sorts by its bytes.
	BytewiseText() string
	// SearchIndexes gives what the database needs, beyond the common indexes, to search a links table.
	SearchIndexes(table string) SearchIndexes
	// BulkStatements gives what readies a connection for a rebuild's large batches.
	BulkStatements() []string
	// TagCondition gives the condition that a row has the tag in the placeholder.
	TagCondition(placeholder string) string
	// IsRareTag reports whether the index of tags is likely to find a tag's links sooner than a scan from the newest.
	IsRareTag(ctx context.Context, db *sql.DB, table string, tag domain.Tag) (bool, error)
	// PutLinks inserts or replaces rows.
	PutLinks(ctx context.Context, tx *sql.Tx, table string, rows []Row) error
	// Unindex takes the links' present words and tags out of the tables of SearchIndexes.
	Unindex(ctx context.Context, tx *sql.Tx, table string, codes []domain.Code) error
	// Index puts in those of the links with the codes, and of the last rows to be added to the table.
	Index(ctx context.Context, tx *sql.Tx, table string, codes []domain.Code, added int) error
	// Scrub makes the database's files forget what was deleted from them, where it can. If no link was erased, all that
	// may be left to forget is the reports' statements, which earlier layouts held.
	Scrub(ctx context.Context, db *sql.DB, table string, hasErasedLinks bool) error
	// RowKey names the column by which a link's row is found soonest.
	RowKey() string
	// Lookups gives the ways to find a tag, or all of some words, in the tables of SearchIndexes. The tag may be empty.
	// If the owner is not, they may leave out the links of other owners.
	Lookups(table string, owner domain.OwnerID, tag domain.Tag, words []string) []Lookup
}

// A Lookup is a query of an index. Its one column, link, has the RowKey of every row that may match part of a filter.
type Lookup struct {
	Query string
	Args  []any
	// costQuery, if set, counts the lookup's cost in rows, and may stop once that is over the budget. It takes Args.
	costQuery func(budget int) string
}

// SearchIndexes say how a database's own indexes for words and tags are built and used.
type SearchIndexes struct {
	// Parts are lists of statements that may run side by side, and Finish runs after them all.
	Parts  [][]string
	Finish []string
	// Condition is true of every row. If there is one, a search for words must state it to use the indexes.
	Condition string
	// Tables are for a database that has no such indexes of its own. Queries reach them only through Lookups.
	Tables []SearchTable
}

// A SearchTable stands beside a links table, as an index of it.
type SearchTable struct {
	Name, Create string
}

// Tables are the stored dashboard: the live set, or a draft of the next.
type Tables struct {
	db      *sql.DB
	dialect Dialect
	// sealer is nil unless links' private values are sealed.
	sealer *sealing.Sealer
	// source says which log, in which layout and under which key, the rows must come from.
	source string
	// suffix ends the names of a draft's tables. It is empty for the live ones.
	suffix string
}

// New gives the live tables of a log, without touching the database. Open must have been called on it before their use.
func New(db *sql.DB, dialect Dialect, epoch domain.Epoch, sealer *sealing.Sealer) *Tables {
	source := fmt.Sprintf("%s/%d/%s", epoch, layout, sealer.ConcealingKeyID())
	return &Tables{db: db, dialect: dialect, sealer: sealer, source: source}
}

// Open gives the live tables of a log, creating them if they are missing. It takes over the database handle.
func Open(
	ctx context.Context, db *sql.DB, dialect Dialect, epoch domain.Epoch, sealer *sealing.Sealer,
) (*Tables, error) {
	t := New(db, dialect, epoch, sealer)
	if err := t.changeSchema(ctx, func(tx *sql.Tx) error { return t.createIfMissing(ctx, tx) }); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return t, nil
}

// Close closes the database.
func (t *Tables) Close() error { return t.db.Close() }

func (t *Tables) links() string { return "dashboard_links" + t.suffix }

func (t *Tables) entries() string { return "dashboard_entries" + t.suffix }

// names gives every table of the set, always in the same order.
func (t *Tables) names() []string {
	names := []string{
		t.links(), t.former(), t.otherHosts(), t.ties(), t.labels(), t.feed(), t.tags(),
		t.entries(), t.moderation(),
	}
	for _, table := range t.dialect.SearchIndexes(t.links()).Tables {
		names = append(names, table.Name)
	}
	return names
}

// Progress gives the bookmark. It fails for tables that were filled from another log, so that they answer nobody.
func (t *Tables) Progress(ctx context.Context) (eventstore.Progress, error) {
	var progress eventstore.Progress
	var bookmark string
	const query = "SELECT checkpoint, halted FROM dashboard_progress WHERE suffix = $1 AND source = $2"
	err := t.db.QueryRowContext(ctx, query, t.suffix, t.source).Scan(&bookmark, &progress.Halted)
	if errors.Is(err, sql.ErrNoRows) {
		err = errOtherSource
	}
	if err == nil {
		progress.Bookmark, err = eventstore.ParseBookmark(bookmark)
	}
	return progress, unavailable(err)
}

// Halt records why the tables cannot follow the log.
func (t *Tables) Halt(ctx context.Context, reason string) error {
	_, err := t.db.ExecContext(
		ctx, "UPDATE dashboard_progress SET halted = $1 WHERE suffix = $2 AND source = $3", reason, t.suffix, t.source,
	)
	return unavailable(err)
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// A stateReader runs a query whose one column is a state.
type stateReader[S any] func(ctx context.Context, db querier, query string, args ...any) ([]S, error)

// readStates is the stateReader of all but links.
func readStates[S any](ctx context.Context, db querier, query string, args ...any) ([]S, error) {
	decode := func(text []byte) (state S, err error) {
		if json.Unmarshal(text, &state) != nil {
			return state, errDamagedRow
		}
		return state, nil
	}
	return readDecoded(ctx, db, decode, query, args...)
}

// readLinks is the stateReader of links.
func (t *Tables) readLinks(ctx context.Context, db querier, query string, args ...any) ([]domain.Link, error) {
	return readDecoded(ctx, db, t.decodeLink, query, args...)
}

func (t *Tables) decodeLink(text []byte) (domain.Link, error) {
	link, err := t.sealer.UnmarshalLink(text)
	if err != nil && !errors.Is(err, sealing.ErrKeyMissing) {
		return link, errDamagedRow
	}
	return link, err
}

func readDecoded[S any](
	ctx context.Context, db querier, decode func([]byte) (S, error), query string, args ...any,
) ([]S, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	states, err := sqldb.Collect(rows, func(rows *sql.Rows, state *S) (err error) {
		var text []byte
		if err := rows.Scan(&text); err != nil {
			return err
		}
		*state, err = decode(text)
		return err
	})
	return states, unavailable(err)
}

// readColumn runs a query that has one column.
func readColumn[T any](ctx context.Context, db querier, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	values, err := sqldb.Collect(rows, func(rows *sql.Rows, value *T) error { return rows.Scan(value) })
	return values, unavailable(err)
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}

// MarkCurrent does nothing, since this model keeps no watermark.
func (*Tables) MarkCurrent(context.Context, eventstore.Bookmark, time.Time) error { return nil }
