package sidetable

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
)

const (
	cursorPrefix = "cursor/"
	pageSize     = 1000
)

// A Cursor is the stored value that says how far a reaction has come. Both parts are in one value, so that they
// change together.
type Cursor struct {
	Bookmark eventstore.Bookmark `json:"checkpoint"`
	// Lease is set while a worker is carrying out the reaction.
	Lease string `json:"lease,omitempty"`
}

// CursorKey gives the key of a reaction's Cursor.
func CursorKey(name string, epoch domain.Epoch) string {
	return cursorPrefix + name + "/" + string(epoch)
}

// A Row is a key with its value.
type Row struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

// Cursors gives how far each reaction of an epoch has come, by name. It leaves out a cursor that is damaged.
func (t *Table) Cursors(ctx context.Context, epoch domain.Epoch) (map[string]eventstore.Bookmark, error) {
	rows, err := t.rows(ctx, "WHERE name LIKE $1", cursorPrefix+"%")
	cursors := map[string]eventstore.Bookmark{}
	for _, row := range rows {
		var at Cursor
		name, current := strings.CutSuffix(strings.TrimPrefix(row.Key, cursorPrefix), "/"+string(epoch))
		if current && json.Unmarshal([]byte(row.Value), &at) == nil {
			cursors[name] = at.Bookmark
		}
	}
	return cursors, err
}

// PutCursor sets a reaction's cursor, with no lease.
func (t *Table) PutCursor(ctx context.Context, name string, epoch domain.Epoch, at eventstore.Bookmark) error {
	text, err := json.Marshal(Cursor{Bookmark: at})
	if err != nil {
		return err
	}
	return t.Put(ctx, CursorKey(name, epoch), string(text))
}

// EachRow visits every row that is not a cursor. It reads by pages, because in SQLite a reader keeps writers out.
func (t *Table) EachRow(ctx context.Context, visit func(Row) error) error {
	for after := ""; ; {
		rows, err := t.rows(
			ctx, "WHERE name > $1 AND name NOT LIKE $2 ORDER BY name LIMIT $3", after, cursorPrefix+"%", pageSize,
		)
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			if err := visit(row); err != nil {
				return err
			}
		}
		after = rows[len(rows)-1].Key
	}
}

func (t *Table) rows(ctx context.Context, clauses string, args ...any) ([]Row, error) {
	found, err := t.db.QueryContext(ctx, "SELECT name, value FROM side_values "+clauses, args...)
	if err != nil {
		return nil, unavailable(err)
	}
	rows, err := sqldb.Collect(found, func(found *sql.Rows, row *Row) error { return found.Scan(&row.Key, &row.Value) })
	return rows, unavailable(err)
}
