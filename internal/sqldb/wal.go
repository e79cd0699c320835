package sqldb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"time"
)

var errWALInUse = errors.New("the write-ahead log is in use, and could not be emptied")

// EmptyWAL moves SQLite's write-ahead log into the database and cuts it to nothing, so that it keeps no old page.
func EmptyWAL(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // It only goes back to the pool.
	// Writers wait while this waits for readers. So it waits only briefly, and the connection is not used again.
	defer conn.Raw(func(any) error { return driver.ErrBadConn }) //nolint:errcheck // That is the error given.
	if _, err := conn.ExecContext(ctx, "PRAGMA busy_timeout = 50"); err != nil {
		return err
	}
	const attempts = 40
	for range attempts {
		var isBusy bool
		var pages, moved int
		// The first does most of the work, and holds up nobody.
		for _, mode := range []string{"PASSIVE", "TRUNCATE"} {
			err := conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint("+mode+")").Scan(&isBusy, &pages, &moved)
			if err != nil {
				return err
			}
		}
		if !isBusy {
			return nil
		}
		time.Sleep(50 * time.Millisecond)
	}
	return errWALInUse
}
