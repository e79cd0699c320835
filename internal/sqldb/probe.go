package sqldb

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

var errReadOnly = errors.New("it is read-only")

// These give a writable server's timeline, in hexadecimal, and otherwise no row. A standby is always read-only.
const (
	ifWritable         = ` WHERE current_setting('transaction_read_only') = 'off'`
	timelineQuery      = `SELECT substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8)` + ifWritable
	firstTimelineQuery = `SELECT '1'` + ifWritable
)

// A probe asks one host whether it is writable, on a connection that it keeps.
type probe struct {
	config *pgconn.Config
	conn   *pgconn.PgConn
}

// ask gives the timeline of a host that is writable, and errReadOnly for one that is not.
func (p *probe) ask(ctx context.Context) (timeline int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, p.config.ConnectTimeout)
	defer cancel()
	if p.conn == nil || p.conn.IsClosed() {
		if p.conn, err = pgconn.ConnectConfig(ctx, p.config); err != nil {
			return 0, err
		}
	}
	return Timeline(ctx, p.conn)
}

// Timeline gives that of a writable server, which is 1 at first and grows with each promotion. A service that only
// speaks PostgreSQL's language, or withholds its write-ahead log, is always on the first.
func Timeline(ctx context.Context, conn *pgconn.PgConn) (int64, error) {
	results, err := conn.Exec(ctx, timelineQuery).ReadAll()
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && slices.Contains(noTimelineCodes(), refusal.Code) {
		// A standby refuses the functions too, before it looks at the condition.
		results, err = conn.Exec(ctx, firstTimelineQuery).ReadAll()
	}
	if err != nil {
		return 0, err
	}
	if len(results[0].Rows) == 0 {
		return 0, errReadOnly
	}
	return strconv.ParseInt(string(results[0].Rows[0][0]), 16, 64)
}

func noTimelineCodes() []string {
	return []string{featureNotSupported, insufficientPrivilege, undefinedFunction}
}

func (p *probe) close(ctx context.Context) {
	if p.conn != nil {
		_ = p.conn.Close(context.WithoutCancel(ctx)) // It only writes a few bytes, and waits for nothing.
	}
}
