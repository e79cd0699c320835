package eventstore

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
)

// A Position is a place in one store's log. Positions can be compared, but have
// gaps and change when a log moves to another store. The zero Position is before every record.
type Position struct {
	Commit, Prepare uint64
}

// Before reports whether p comes earlier in the log than other.
func (p Position) Before(other Position) bool { return p.Compare(other) < 0 }

// Compare orders positions as the log does.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Commit, other.Commit), cmp.Compare(p.Prepare, other.Prepare))
}

func (p Position) String() string {
	if p.Prepare == 0 || p.Prepare == p.Commit {
		return strconv.FormatUint(p.Commit, 10)
	}
	return fmt.Sprintf("%d/%d", p.Commit, p.Prepare)
}

// Cursor gives the position as a list hands it to a client. That of the zero Position is empty.
func (p Position) Cursor() string {
	if p == (Position{}) {
		return ""
	}
	return fmt.Sprintf("%d-%d", p.Commit, p.Prepare)
}

// ParseCursor reads what Cursor wrote, and nothing else.
func ParseCursor(text string) (p Position, valid bool) {
	// Text that fails to scan also fails to come out the same when the position is written again.
	_, _ = fmt.Sscanf(text, "%d-%d", &p.Commit, &p.Prepare)
	// The SQL stores hold positions as signed numbers.
	return p, p.Cursor() == text && p.Commit <= math.MaxInt64
}
