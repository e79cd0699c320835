package domain

import "time"

// Disable switches the link off.
func (l Link) Disable(reason Reason) ([]Event, error) {
	return l.recordIf(!l.Disabled, LinkDisabled{Reason: reason})
}

// Enable switches the link on again. Whatever else keeps it from redirecting still does.
func (l Link) Enable(reason Reason) ([]Event, error) {
	return l.recordIf(l.Disabled, LinkEnabled{Reason: reason})
}

// Delete takes the link out of service, and starts the wait for its purge.
func (l Link) Delete(reason Reason) ([]Event, error) {
	return l.recordIf(!l.deleted(), LinkDeleted{Reason: reason})
}

// Restore undoes a deletion.
func (l Link) Restore(reason Reason) ([]Event, error) {
	return l.recordIf(l.deleted(), LinkRestored{Reason: reason})
}

func (l Link) recordIf(changes bool, event Event) ([]Event, error) {
	if err := l.changeable(); err != nil || !changes {
		return nil, err
	}
	return []Event{event}, nil
}

// ErrPurgeBlocked keeps an owner from clearing away a link that is under review.
var ErrPurgeBlocked = &Refusal{
	Kind:    Conflict,
	Cause:   ErrLinkBlocked.Cause,
	Message: "the link is blocked; only an admin can purge it",
}

// Purge ends the link for good.
func (l Link) Purge(by Caller, reason Reason) ([]Event, error) {
	switch {
	case l.Purged:
		return nil, nil
	case l.blocked() && !by.Has(RoleAdmin):
		return nil, ErrPurgeBlocked
	}
	if err := l.CheckErasable(); err != nil {
		return nil, err
	}
	return l.recordIf(true, LinkPurged{Reason: reason})
}

// RecordExpiry notes a passed expiry, once.
func (l Link) RecordExpiry(now time.Time) []Event {
	if l.Purged || l.ExpiryRecorded || !l.expired(now) {
		return nil
	}
	return []Event{LinkExpired{ExpiresAt: l.ExpiresAt}}
}

// A Retention says how long deleted and expired links can be brought back. Zero means for ever.
type Retention struct {
	Deleted time.Duration
	Expired time.Duration
}

// PurgeIfDue purges a link that has outlived its retention. A blocked or held link is never due, nor is an
// expired one that has a fallback. A deleted one keeps its whole wait even if it has also expired.
func (l Link) PurgeIfDue(keep Retention, now time.Time) []Event {
	over := func(since time.Time, wait time.Duration) bool { return wait > 0 && !now.Before(since.Add(wait)) }
	status := l.Status(now)
	switch {
	case len(l.Holds) > 0:
		return nil
	case status == StatusDeleted && over(l.DeletedAt, keep.Deleted):
		return []Event{LinkPurged{Reason: "deleted, and not restored in time"}}
	case status == StatusExpired && l.FallbackURL == "" && over(l.ExpiresAt, keep.Expired):
		return []Event{LinkPurged{Reason: "expired, and not renewed in time"}}
	}
	return nil
}
