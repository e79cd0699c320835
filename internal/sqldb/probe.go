package sqldb

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

var errReadOnly = errors.New("it is read-only")

// timelineQuery gives a writable server's timeline, in hexadecimal, and otherwise no row.
const timelineQuery = `
	SELECT substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8)
	WHERE NOT pg_is_in_recovery() AND current_setting('transaction_read_only') = 'off'`

// A probe asks one host whether it is writable, on a connection that it keeps.
type probe struct {
	config *pgconn.Config
	conn   *pgconn.PgConn
}

// ask gives the timeline of a host that is writable, and errReadOnly for one that is not.
func (p *probe) ask(ctx context.Context) (timeline uint64, err error) {
	ctx, cancel := context.WithTimeout(ctx, p.config.ConnectTimeout)
	defer cancel()
	if p.conn == nil || p.conn.IsClosed() {
		if p.conn, err = pgconn.ConnectConfig(ctx, p.config); err != nil {
			return 0, err
		}
	}
	results, err := p.conn.Exec(ctx, timelineQuery).ReadAll()
	if err != nil {
		return 0, err
	}
	if len(results[0].Rows) == 0 {
		return 0, errReadOnly
	}
	return strconv.ParseUint(string(results[0].Rows[0][0]), 16, 32)
}

func (p *probe) close(ctx context.Context) {
	if p.conn != nil {
		_ = p.conn.Close(context.WithoutCancel(ctx)) // It only writes a few bytes, and waits for nothing.
	}
}
