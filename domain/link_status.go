package domain

import "time"

// A Status is the first of a link's independent facts that holds.
type Status string

// The statuses, in order of precedence.
const (
	StatusPurged   Status = "purged"
	StatusBlocked  Status = "blocked"
	StatusDeleted  Status = "deleted"
	StatusExpired  Status = "expired"
	StatusDisabled Status = "disabled"
	StatusActive   Status = "active"
)

// ParseStatus reads the name of a status.
func ParseStatus(text string) (Status, error) {
	switch status := Status(text); status {
	case StatusPurged, StatusBlocked, StatusDeleted, StatusExpired, StatusDisabled, StatusActive:
		return status, nil
	}
	return "", InvalidValue("status", "must be active, disabled, expired, deleted, blocked or purged")
}

// Status gives the link's status at a time. Expiry is judged by that time alone, recorded or not.
func (l Link) Status(now time.Time) Status {
	switch {
	case l.Purged:
		return StatusPurged
	case l.blocked():
		return StatusBlocked
	case l.deleted():
		return StatusDeleted
	case l.expired(now):
		return StatusExpired
	case l.Disabled:
		return StatusDisabled
	}
	return StatusActive
}

func (l Link) blocked() bool { return len(l.Blocks) > 0 }

func (l Link) deleted() bool { return !l.DeletedAt.IsZero() }

func (l Link) expired(now time.Time) bool { return !l.ExpiresAt.IsZero() && !now.Before(l.ExpiresAt) }
