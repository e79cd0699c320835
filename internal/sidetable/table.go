// Package sidetable is the small table beside the dashboard, for what must be erasable
// or cannot be rebuilt from the log. No rebuild touches it.
package sidetable

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"linkledger/internal/sqldb"
)

// ErrUnavailable means that the table gave no answer. A write may or may not have been made.
var ErrUnavailable = errors.New("the side table is unavailable")

const (
	putStatement    = "INSERT INTO side_values VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
	swapStatement   = "UPDATE side_values SET value = $1 WHERE name = $2 AND value = $3"
	deleteStatement = "DELETE FROM side_values WHERE name = $1"
)

// A Table maps keys to text. The empty text stands for an absent key. It is safe for any number of processes.
type Table struct {
	db     *sql.DB
	isFile bool
}

// Get gives a key's value, or "" if it has none.
func (t *Table) Get(ctx context.Context, key string) (string, error) {
	var value string
	err := t.db.QueryRowContext(ctx, "SELECT value FROM side_values WHERE name = $1", key).Scan(&value)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	return value, unavailable(err)
}

// GetAll gives the values of those keys that have one.
func (t *Table) GetAll(ctx context.Context, keys []string) (map[string]string, error) {
	values := map[string]string{}
	for chunk := range slices.Chunk(keys, pageSize) {
		placeholders := make([]string, len(chunk))
		args := make([]any, len(chunk))
		for i, key := range chunk {
			placeholders[i] = "$" + strconv.Itoa(i+1)
			args[i] = key
		}
		rows, err := t.rows(ctx, "WHERE name IN ("+strings.Join(placeholders, ", ")+")", args...)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			values[row.Key] = row.Value
		}
	}
	return values, nil
}

// Put sets a key's value.
func (t *Table) Put(ctx context.Context, key, value string) error {
	if value == "" {
		return t.Delete(ctx, key)
	}
	_, err := t.change(ctx, putStatement, key, value)
	return err
}

// Delete erases a key, if it is there.
func (t *Table) Delete(ctx context.Context, key string) error {
	_, err := t.change(ctx, deleteStatement, key)
	return err
}

// Swap sets a key's value only if it is now old, and reports whether it was.
func (t *Table) Swap(ctx context.Context, key, old, value string) (bool, error) {
	switch {
	case old == "" && value == "":
		current, err := t.Get(ctx, key)
		return err == nil && current == "", err
	case old == "":
		return t.change(ctx, "INSERT INTO side_values VALUES ($1, $2) ON CONFLICT (name) DO NOTHING", key, value)
	case value == "":
		return t.change(ctx, "DELETE FROM side_values WHERE name = $1 AND value = $2", key, old)
	default:
		return t.change(ctx, swapStatement, value, key, old)
	}
}

// Close closes the table's connections.
func (t *Table) Close() error { return t.db.Close() }

func (t *Table) change(ctx context.Context, statement string, args ...any) (changed bool, err error) {
	result, err := t.db.ExecContext(ctx, statement, args...)
	if err != nil {
		return false, unavailable(err)
	}
	rows, err := result.RowsAffected()
	return rows > 0, unavailable(err)
}

func unavailable(err error) error { return sqldb.Wrap(ErrUnavailable, err) }
