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

	// A zero value clears each of these.
	ExternalID   *ExternalID
	StartsAt     *time.Time
	MaxVisits    *int
	Password     *PasswordHash
	FallbackURL  *Destination
	Targets      *[]Target
	ForwardQuery *bool
	// LastVisits is the last event of the link's visits. Only an edit of MaxVisits needs it.
	LastVisits VisitsTaken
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
	if edit.ExternalID != nil {
		events = append(events, l.ExternalID.changeTo(*edit.ExternalID, edit.Reason)...)
	}
	behaviour, err := l.editBehaviour(edit)
	if err != nil {
		return nil, err
	}
	return append(events, behaviour...), nil
}

func (l Link) editBehaviour(edit Edit) ([]Event, error) {
	edited := l.edited(edit)
	if l.Permanent && !edited.IsPlain() {
		refusal := *ErrLinkPermanent
		refusal.Field = edited.firstField()
		refusal.Message = refusal.Field + " cannot be given to a permanent link, since browsers keep its first answer"
		return nil, &refusal
	}
	timeField := "expiresAt"
	if edit.StartsAt != nil {
		timeField = "startsAt"
	}
	// A recovery may have left a start after the expiry, and that must not stand in the way of other edits.
	isPeriodEdited := edit.StartsAt != nil || edit.ExpiresAt != nil
	if err := checkPeriod(timeField, edited.StartsAt, edited.ExpiresAt); err != nil && isPeriodEdited {
		return nil, err
	}
	events := l.changesTo(edited.Behaviour, edit.Reason)
	if edit.Password != nil && (l.HasPassword || edited.HasPassword) {
		changed := LinkPasswordChanged{HasPassword: edited.HasPassword, Hash: *edit.Password, Reason: edit.Reason}
		events = append(events, changed)
	}
	if edited.MaxVisits != l.MaxVisits {
		edited.Exhausted = false
		events = append(events, edited.RecordExhaustion(edit.LastVisits)...)
	}
	return events, nil
}

// edited gives the link with the destinations, times and behaviour that an edit asks for.
func (l Link) edited(edit Edit) Link {
	setIfGiven(&l.URL, edit.URL)
	setIfGiven(&l.ExpiresAt, edit.ExpiresAt)
	setIfGiven(&l.StartsAt, edit.StartsAt)
	setIfGiven(&l.MaxVisits, edit.MaxVisits)
	setIfGiven(&l.FallbackURL, edit.FallbackURL)
	setIfGiven(&l.Targets, edit.Targets)
	setIfGiven(&l.ForwardQuery, edit.ForwardQuery)
	if edit.Password != nil {
		l.HasPassword = *edit.Password != ""
	}
	return l
}

// NewLeads gives the destinations that an edit would add to the link.
func (l Link) NewLeads(edit Edit) []Lead {
	return slices.DeleteFunc(l.edited(edit).Leads(), func(lead Lead) bool { return l.LeadsTo(lead.URL) })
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
