// Package sqlite keeps clicks in one SQLite file.
//
// A row for each click would cost more than its redirect. So a batch is stored as it comes, as one row
// of an inbox, and the inbox is filed by link, in blocks, when it is large or before it is read.
package sqlite

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"slices"
	"sync"
	"time"

	"linkledger/clicks"
	"linkledger/internal/sqldb"
)

//go:embed migrations
var migrations embed.FS

var settings = sqldb.SQLite{
	Pragmas:    []string{"busy_timeout(20000)", "journal_mode(WAL)", "synchronous(FULL)", "cache_size(-32000)"},
	MaxOpen:    5,
	MaxIdle:    5,
	Migrations: &sqldb.Migrations{Files: migrations, VersionTable: "goose_db_version"},
}

const (
	// inboxSize is how many clicks are filed together, if nobody reads them sooner. They take about 70 bytes of memory
	// each meanwhile.
	inboxSize = 300_000
	// inboxBytes has the inbox filed sooner if visitors make their clicks large, with long referrers that all differ.
	inboxBytes  = 16 << 20
	fileTimeout = 30 * time.Second
)

// A Store is a clicks.Store in a SQLite file.
type Store struct {
	// CheckRoom, if set before use, is asked before each write. Its error refuses the write, as an outage would.
	CheckRoom func() error

	db *sql.DB

	// summarising is held by Summarise, and guards summarised.
	summarising sync.Mutex
	summarised  summaryMark
}

// Open opens the file, creating or migrating it as needed.
func Open(ctx context.Context, path string) (*Store, error) {
	db, err := settings.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, nil
}

// Close closes the file.
func (s *Store) Close() error { return s.db.Close() }

// storeState is the one row of click_state. Its times are Unix milliseconds.
type storeState struct {
	boundary int64
	// waiting is the number of clicks in the inbox, and waitingBytes their size.
	waiting, waitingBytes int64
	// newest is the time of the latest click in any block.
	newest int64
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func readState(ctx context.Context, db querier) (state storeState, err error) {
	err = db.QueryRowContext(ctx, "SELECT boundary, waiting, waiting_bytes, newest FROM click_state").
		Scan(&state.boundary, &state.waiting, &state.waitingBytes, &state.newest)
	return state, unavailable(err)
}

// write runs a transaction that may change the state.
func (s *Store) write(ctx context.Context, work func(context.Context, *sql.Tx, *storeState) error) error {
	if s.CheckRoom != nil {
		if err := s.CheckRoom(); err != nil {
			return unavailable(err)
		}
	}
	return unavailable(sqldb.InTransaction(ctx, s.db, func(tx *sql.Tx) error {
		// The transaction already ends with ctx; watching it in every statement as well costs a goroutine each.
		ctx := context.WithoutCancel(ctx)
		state, err := readState(ctx, tx)
		if err != nil {
			return err
		}
		if err := work(ctx, tx, &state); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, "UPDATE click_state SET boundary = ?, waiting = ?, waiting_bytes = ?, newest = ?",
			state.boundary, state.waiting, state.waitingBytes, state.newest)
		return err
	}))
}

// read runs a transaction whose blocks hold every click that was added before the call.
func (s *Store) read(ctx context.Context, work func(*sql.Tx) error) error {
	state, err := readState(ctx, s.db)
	if err == nil && state.waiting > 0 {
		// Filing outlasts the reader's context. If a reader's time-out rolled it back, the next reader would have to
		// start again, and might never get an answer either.
		filing, cancel := context.WithTimeout(context.WithoutCancel(ctx), fileTimeout)
		defer cancel()
		err = s.write(filing, fileInbox)
	}
	if err != nil {
		return err
	}
	return s.snapshot(ctx, work)
}

// snapshot runs a read-only transaction. Unlike read, it leaves the inbox unfiled.
func (s *Store) snapshot(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return unavailable(err)
	}
	defer tx.Rollback()
	return work(tx)
}

// Add implements clicks.Store.
func (s *Store) Add(ctx context.Context, batch []clicks.Click) (late int, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *sql.Tx, state *storeState) error {
		isLate := func(c clicks.Click) bool { return c.Time.UnixMilli() < state.boundary }
		kept := batch
		if slices.ContainsFunc(batch, isLate) {
			kept = slices.DeleteFunc(slices.Clone(batch), isLate)
		}
		late = len(batch) - len(kept)
		if len(kept) == 0 {
			return nil
		}
		// A click that could not be decoded again would keep the whole inbox from being filed.
		if i := slices.IndexFunc(kept, func(c clicks.Click) bool { return !c.Valid() }); i >= 0 {
			return fmt.Errorf("the click %s lacks an ID, or has an impossible code, time or dimension", kept[i].ID)
		}
		payload := clicks.Encode(kept)
		if _, err := tx.ExecContext(ctx, "INSERT INTO click_inbox VALUES (NULL, ?)", payload); err != nil {
			return err
		}
		state.waiting += int64(len(kept))
		state.waitingBytes += int64(len(payload))
		if state.waiting < inboxSize && state.waitingBytes < inboxBytes {
			return nil
		}
		return fileInbox(ctx, tx, state)
	})
	return late, err
}

func unavailable(err error) error { return sqldb.Wrap(clicks.ErrUnavailable, err) }
