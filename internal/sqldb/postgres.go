package sqldb

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// BeforeConnect makes each new connection to PostgreSQL wait for ready, and fail if that does.
func BeforeConnect(ready func(context.Context) error) stdlib.OptionOpenDB {
	return stdlib.OptionBeforeConnect(func(ctx context.Context, _ *pgx.ConnConfig) error { return ready(ctx) })
}

// IsRefusal reports whether a PostgreSQL server that is up said no, as to a password or a database name.
// It will go on saying no, so waiting for it cannot help.
func IsRefusal(err error) bool {
	const cannotConnectNow = "57P03"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	return ok && refusal.Code != cannotConnectNow
}
