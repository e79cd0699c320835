package sqldb

import (
	"errors"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrUnsupported means that a PostgreSQL server is too old, or is behind a pooler that does not keep sessions.
var ErrUnsupported = errors.New("this PostgreSQL server cannot be used")

// PostgreSQL's codes for errors.
const (
	protocolViolation     = "08P01"
	featureNotSupported   = "0A000"
	insufficientPrivilege = "42501"
	undefinedFunction     = "42883"
	tooManyConnections    = "53300"
	adminShutdown         = "57P01"
	cannotConnectNow      = "57P03"
)

// IsRefusal reports whether a PostgreSQL server that is up said no, as to a password or a database name.
// It will go on saying no, so waiting for it cannot help.
func IsRefusal(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return errors.Is(err, ErrUnsupported)
	}
	switch failure.Code {
	case tooManyConnections, adminShutdown, cannotConnectNow:
		return false
	case protocolViolation:
		// PgBouncer gives this code to all its own errors, even those that mean that the server behind it is down.
		refusals := []string{"authentication failed", "no such", "unsupported", "not allowed", "required"}
		inMessage := func(words string) bool { return strings.Contains(failure.Message, words) }
		return slices.ContainsFunc(refusals, inMessage)
	}
	return true
}
