// Package sqlite keeps clicks in one SQLite file.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // the driver

	"linkledger/clicks"
)

//go:embed migrations
var migrations embed.FS

const (
	settings    = "?_txlock=immediate&_pragma=busy_timeout(20000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=cache_size(-32000)"
	connections = 5
)

// A Store is a clicks.Store in a SQLite file.
type Store struct {
	db *sql.DB
}

// Open opens the file, creating or migrating it as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(filepath.ToSlash(path))+settings)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	if err := migrate(ctx, db); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, err), db.Close())
	}
	return &Store{db: db}, nil
}

func migrate(ctx context.Context, db *sql.DB) error {
	files, _ := fs.Sub(migrations, "migrations")
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithDisableGlobalRegistry(true))
	if err == nil {
		_, err = provider.Up(ctx)
	}
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err == nil && stored > known {
		return errors.New("a newer release has changed its tables")
	}
	return err
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

// write runs a transaction that is given the boundary, in Unix milliseconds.
func (s *Store) write(ctx context.Context, work func(tx *sql.Tx, boundary int64) error) error {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return unavailable(err)
	}
	defer tx.Rollback()
	var boundary int64
	if err := tx.QueryRowContext(ctx, "SELECT time FROM click_boundary").Scan(&boundary); err != nil {
		return unavailable(err)
	}
	if err := work(tx, boundary); err != nil {
		return unavailable(err)
	}
	return unavailable(tx.Commit())
}

// Add implements clicks.Store.
func (s *Store) Add(ctx context.Context, batch []clicks.Click) (late int, err error) {
	// In the key's order, neighbours land on the same page.
	batch = slices.Clone(batch)
	slices.SortStableFunc(batch, func(a, b clicks.Click) int { return strings.Compare(string(a.Code), string(b.Code)) })
	err = s.write(ctx, func(tx *sql.Tx, boundary int64) error {
		insert, err := tx.PrepareContext(ctx, "INSERT OR IGNORE INTO clicks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
		if err != nil {
			return err
		}
		defer insert.Close()
		// The transaction already ends with ctx; watching it for every row as well costs a goroutine each.
		ctx := context.WithoutCancel(ctx)
		for _, c := range batch {
			if c.Time.UnixMilli() < boundary {
				late++
			} else if _, err := insert.ExecContext(ctx, string(c.Code), c.Time.UnixMilli(), c.ID[:], string(c.Owner), int64(c.Revision),
				string(c.ReferrerHost), string(c.Country), string(c.Device), string(c.Browser), string(c.OS), c.Bot); err != nil {
				return err
			}
		}
		return nil
	})
	return late, err
}

// RollUp implements clicks.Store.
func (s *Store) RollUp(ctx context.Context, boundary time.Time) error {
	return s.write(ctx, func(tx *sql.Tx, stored int64) error {
		if stored >= boundary.UnixMilli() {
			return nil
		}
		for _, statement := range []string{
			`INSERT INTO click_rollups
				SELECT code, time - time % 86400000 AS day, owner, revision, referrer_host, country, device, browser, os, bot, count(*)
				FROM clicks WHERE time < ? GROUP BY code, day, owner, revision, referrer_host, country, device, browser, os, bot`,
			"DELETE FROM clicks WHERE time < ?",
			"UPDATE click_boundary SET time = ?",
		} {
			if _, err := tx.ExecContext(ctx, statement, boundary.UnixMilli()); err != nil {
				return err
			}
		}
		return nil
	})
}

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", clicks.ErrUnavailable, err)
}
