package domain

import "time"

// A NewLink is what an owner asks for, with each value already parsed.
type NewLink struct {
	Owner OwnerID
	// By is the account that asks.
	By        AccountID
	URL       Destination
	Alias     Code // empty for a generated code
	Permanent bool
	Title     Title
	Tags      []Tag
	ExpiresAt time.Time // zero for never
	Reason    Reason
}

// ErrExpiryPast refuses an expiry that is not in the future.
var ErrExpiryPast = invalid("expiry-past", "expiresAt", "is in the past; it must be a future time")

// Check refuses a link that would have expired already.
func (n NewLink) Check(now time.Time) error {
	if !n.ExpiresAt.IsZero() && !n.ExpiresAt.After(now) {
		return ErrExpiryPast
	}
	return nil
}

// Create gives the event that issues the link under a code. Whether the code is free is for the append to decide.
func (n NewLink) Create(code Code, now time.Time) LinkCreated {
	created := LinkCreated{
		Code: code, Owner: n.Owner, URL: n.URL, Custom: n.Alias != "", Permanent: n.Permanent,
		Title: n.Title, Tags: n.Tags, CreatedAt: now, ExpiresAt: n.ExpiresAt, Reason: n.Reason,
	}
	if n.Owner.IsTeam() {
		created.Author = n.By
	}
	return created
}

// SatisfiedBy reports whether an existing link treats visitors exactly as the new one would.
func (n NewLink) SatisfiedBy(l Link, now time.Time) bool {
	return l.Status(now) == StatusActive && l.Owner == n.Owner && l.URL == n.URL &&
		l.Permanent == n.Permanent && l.ExpiresAt.Equal(n.ExpiresAt) && (n.Alias == "" || n.Alias == l.Code)
}
