package domain

import (
	"slices"
	"time"
)

// An Edit changes the parts of a link that are not nil.
type Edit struct {
	URL       *Destination
	ExpiresAt *time.Time // the zero time clears the expiry
	Title     *Title
	Tags      *[]Tag
	Reason    Reason
}

// Edit records the parts of the edit that differ from the link, or refuses all of it.
func (l Link) Edit(edit Edit, now time.Time) ([]Event, error) {
	if err := l.editable(); err != nil {
		return nil, err
	}
	var events []Event
	if edit.URL != nil && *edit.URL != l.URL {
		if l.Permanent {
			return nil, ErrLinkPermanent
		}
		events = append(events, LinkRetargeted{URL: *edit.URL, Reason: edit.Reason})
	}
	if edit.ExpiresAt != nil && !edit.ExpiresAt.Equal(l.ExpiresAt) {
		changed := LinkExpiryChanged{Reason: edit.Reason}
		if !edit.ExpiresAt.IsZero() {
			if !edit.ExpiresAt.After(now) {
				return nil, ErrExpiryPast
			}
			changed.ExpiresAt = edit.ExpiresAt
		}
		// An expiry that passed unrecorded would otherwise never reach the history.
		events = slices.Concat(l.RecordExpiry(now), events, []Event{changed})
	}
	described := LinkDescribed{Title: l.Title, Tags: l.Tags, Reason: edit.Reason}
	if edit.Title != nil {
		described.Title = *edit.Title
	}
	if edit.Tags != nil {
		described.Tags = *edit.Tags
	}
	if described.Title != l.Title || !slices.Equal(described.Tags, l.Tags) {
		described.Tags = append([]Tag{}, described.Tags...) // No tags are stored as [], not as null.
		events = append(events, described)
	}
	return events, nil
}

// editable refuses an edit of a link that is purged, blocked or deleted, or does not exist.
func (l Link) editable() error {
	if err := l.changeable(); err != nil {
		return err
	}
	switch {
	case l.blocked():
		return ErrLinkBlocked
	case l.deleted():
		return ErrLinkDeleted
	}
	return nil
}
