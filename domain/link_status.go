package domain

import (
	"slices"
	"strings"
	"time"
)

// A Status says what a visit to a link gets. Several can apply to a link at once, and the first in statusOrder wins.
type Status string

// The statuses.
const (
	StatusPurged    Status = "purged"
	StatusBlocked   Status = "blocked"
	StatusDeleted   Status = "deleted"
	StatusExpired   Status = "expired"
	StatusDisabled  Status = "disabled"
	StatusExhausted Status = "exhausted"
	StatusScheduled Status = "scheduled"
	StatusActive    Status = "active"
)

// statusOrder is the one statement of which status wins. Where SQL must restate it, a test holds the SQL to it.
var statusOrder = []Status{
	StatusPurged, StatusBlocked, StatusDeleted, StatusExpired, StatusDisabled, StatusExhausted, StatusScheduled,
	StatusActive,
}

// Statuses gives every status, in order of precedence.
func Statuses() []Status { return slices.Clone(statusOrder) }

// Outranks reports whether s wins over another status, when both apply to a link.
func (s Status) Outranks(other Status) bool {
	return slices.Index(statusOrder, s) < slices.Index(statusOrder, other)
}

// ParseStatus reads the name of a status.
func ParseStatus(text string) (Status, error) {
	if slices.Contains(statusOrder, Status(text)) {
		return Status(text), nil
	}
	var names []string
	for _, status := range slices.Backward(statusOrder[1:]) {
		names = append(names, string(status))
	}
	return "", InvalidValue("status", "must be "+strings.Join(names, ", ")+" or "+string(statusOrder[0]))
}

// Status gives the link's status at a time. Expiry is judged by that time alone, recorded or not.
func (l Link) Status(now time.Time) Status {
	return StatusAt(now, l.Standing(), l.StartsAt, l.ExpiresAt)
}

// Standing gives the link's status with the clock left out. Only an event can change it, so a read model can store it.
func (l Link) Standing() Status {
	return statusOrder[slices.IndexFunc(statusOrder, l.appliesAtAnyTime)]
}

// appliesAtAnyTime reports whether the link's events alone make a status apply.
func (l Link) appliesAtAnyTime(status Status) bool {
	switch status {
	case StatusPurged:
		return l.Purged
	case StatusBlocked:
		return l.blocked()
	case StatusDeleted:
		return l.deleted()
	case StatusDisabled:
		return l.Disabled
	case StatusExhausted:
		return l.Exhausted
	default:
		return status == StatusActive
	}
}

// StatusAt gives the status, at a time, of a link with this standing, start and expiry. A zero time means none.
func StatusAt(now time.Time, standing Status, startsAt, expiresAt time.Time) Status {
	switch {
	case hasPassed(expiresAt, now) && StatusExpired.Outranks(standing):
		return StatusExpired
	case now.Before(startsAt) && StatusScheduled.Outranks(standing):
		return StatusScheduled
	}
	return standing
}

func (l Link) blocked() bool { return len(l.Blocks) > 0 }

func (l Link) deleted() bool { return !l.DeletedAt.IsZero() }

func (l Link) expired(now time.Time) bool { return hasPassed(l.ExpiresAt, now) }

func hasPassed(expiry, now time.Time) bool { return !expiry.IsZero() && !now.Before(expiry) }
