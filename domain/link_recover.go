package domain

import (
	"slices"
	"strconv"
	"time"
)

// Recover repairs the link from a state that a read model knows and the log has lost. It is safe to repeat.
// RecoverRecord comes after it.
func (l Link) Recover(known Link) Repair {
	var repair Repair
	if !l.Exists() {
		repair.add(RemedyBroughtBack, known.recreate())
		repair.note(known.HasPassword && !known.Purged, RemedyPasswordLost)
		return repair
	}
	if l.Purged {
		return repair
	}
	var blocks []Event
	for _, block := range known.Blocks {
		blocks = append(blocks, l.Impose(block.event())...)
	}
	repair.add(RemedyBlockedAgain, blocks)

	same := l.isSameAs(known)
	if !l.leadsAs(known) && (!known.Purged || !same) {
		l = l.disableAsDifferent(&repair)
	}
	if same {
		repair.add(RemedyOwnerRestored, l.recoverOwnership(known))
		repair.add(RemedyPasswordLost, l.lockAs(known))
		repair.add(RemedyClosedAgain, l.closeAs(known))
		repair.note(!known.Purged && l.lacksOtherChanges(known), RemedyChangesLost)
	}
	return repair
}

// isSameAs is false if someone else took the name after the log lost it. What was done to our link was not done to
// theirs.
func (l Link) isSameAs(known Link) bool {
	return l.Creator() == known.Creator() && l.CreatedAt.Equal(known.CreatedAt)
}

// recreate gives the events of a link that has this state. They are one append, so it is never open in between.
func (l Link) recreate() []Event {
	created := LinkCreated{
		Code:           l.Code,
		Owner:          l.FirstOwner(),
		Author:         l.Author,
		URL:            l.URL,
		Custom:         l.Custom,
		Permanent:      l.Permanent,
		Title:          l.Title,
		Tags:           l.Tags,
		CreatedAt:      l.CreatedAt,
		ExpiresAt:      l.ExpiresAt,
		ImportedClicks: l.ImportedClicks,
		ImportedVisits: l.ImportedVisits,
		Reason:         reasonLost,
	}
	fresh := Link{}.Evolve(Fact{Event: created})
	events := append([]Event{created}, fresh.recoverOwnership(l)...)
	events = append(events, fresh.changesTo(l.Behaviour, reasonLost)...)
	events = append(events, fresh.ExternalID.changeTo(l.ExternalID, reasonLost)...)
	events = append(events, fresh.lockAs(l)...)
	fresh.Behaviour = l.Behaviour
	if len(l.LiftedBlocks) > 0 {
		// This keeps a scanner from making a block again that a reviewer had lifted.
		events = append(events, LinkUnblocked{BlockIDs: l.LiftedBlocks, Reason: reasonLost})
	}
	for _, block := range l.Blocks {
		events = append(events, block.event())
	}
	return append(events, fresh.closeAs(l)...)
}

// event gives the block as it was made, but for its note, which no read model holds.
func (b Block) event() LinkBlocked {
	return LinkBlocked{
		BlockID: b.ID, Source: b.Source, By: b.By, Ground: b.Ground, Reason: b.Reason,
		Evidence: b.Evidence, Automatic: b.Automatic,
	}
}

// disableAsDifferent adds to a repair the disabling of a link whose destination is in doubt, and gives it disabled.
func (l Link) disableAsDifferent(repair *Repair) Link {
	repair.note(true, RemedyDestinationDiffers)
	if !l.Disabled {
		repair.Events = append(repair.Events, LinkDisabled{Reason: reasonDiffers})
	}
	l.Disabled = true
	return l
}

// leadsAs reports whether the link sends each visitor where another does.
func (l Link) leadsAs(other Link) bool { return slices.Equal(l.Leads(), other.Leads()) }

// lockAs gives the link a password that nobody can give, if the known state has one that the log lacks.
// No read model holds the hash, so its owner must set it again.
func (l Link) lockAs(known Link) []Event {
	isLater := known.PasswordChangedAt.After(l.PasswordChangedAt)
	isLocked := l.HasPassword && l.Password == ""
	if !known.HasPassword || known.Purged || isLocked || (l.HasPassword && !isLater) {
		return nil
	}
	return []Event{LinkPasswordChanged{HasPassword: true, Reason: reasonPasswordLost}}
}

// closeAs gives the events that delay, limit, expire, disable, delete or purge the link wherever the known state has
// done so.
func (l Link) closeAs(known Link) []Event {
	stricter := l.Behaviour
	if known.StartsAt.After(l.StartsAt) {
		stricter.StartsAt = known.StartsAt
	}
	if known.MaxVisits > 0 && (l.MaxVisits == 0 || known.MaxVisits < l.MaxVisits) {
		stricter.MaxVisits = known.MaxVisits
	}
	events := l.changesTo(stricter, reasonLost)
	staysExhausted := l.Exhausted && stricter.MaxVisits == l.MaxVisits
	if (known.Exhausted || l.Exhausted) && !staysExhausted {
		events = append(events, LinkExhausted{MaxVisits: stricter.MaxVisits})
	}
	if known.expiresBefore(l) {
		events = append(events, LinkExpiryChanged{ExpiresAt: &known.ExpiresAt, Reason: reasonLost})
	}
	if known.Disabled && !l.Disabled {
		events = append(events, LinkDisabled{Reason: reasonLost, Unscreened: known.Unscreened})
	}
	if known.deleted() && !l.deleted() {
		events = append(events, LinkDeleted{Reason: reasonLost})
	}
	if known.Purged {
		events = append(events, LinkPurged{Reason: reasonLost})
	}
	return events
}

func (l Link) expiresBefore(other Link) bool {
	return !l.ExpiresAt.IsZero() && (other.ExpiresAt.IsZero() || l.ExpiresAt.Before(other.ExpiresAt))
}

// lacksOtherChanges reports whether the known state differs in a way that a recovery leaves alone.
func (l Link) lacksOtherChanges(known Link) bool {
	lifted := slices.ContainsFunc(l.Blocks, func(b Block) bool { return slices.Contains(known.LiftedBlocks, b.ID) })
	enabled := l.Disabled && !known.Disabled && l.leadsAs(known)
	restored := l.deleted() && !known.deleted()
	described := l.Title != known.Title || !slices.Equal(l.Tags, known.Tags) || l.ExternalID != known.ExternalID
	appealed := len(known.Appeals) > len(l.Appeals)
	opened := l.StartsAt.After(known.StartsAt) || (l.HasPassword && !known.HasPassword) ||
		(l.MaxVisits > 0 && (known.MaxVisits == 0 || known.MaxVisits > l.MaxVisits))
	forwarding := l.ForwardQuery != known.ForwardQuery
	return lifted || enabled || restored || l.expiresBefore(known) || described || appealed || opened || forwarding
}

// A LinkOutline is what the analysts' views know of a link: no destination but its host, and no block's details.
type LinkOutline struct {
	Code      Code
	Owner     OwnerID
	Status    Status
	Host      string
	CreatedAt time.Time
	Revision  Revision
	UpdatedAt time.Time
}

// RecoverOutline is Recover, for a lost state that no fuller read model has. Where it is unsure, it closes the link.
func (l Link) RecoverOutline(known LinkOutline) Repair {
	var repair Repair
	if !l.Exists() {
		repair.add(RemedyNameRetired, []Event{
			LinkCreated{Code: known.Code, Owner: known.Owner, CreatedAt: known.CreatedAt, Reason: reasonRetired},
			LinkPurged{Reason: reasonRetired},
		})
		return repair
	}
	if l.Purged {
		return repair
	}
	if known.Status == StatusBlocked && !l.blocked() {
		repair.add(RemedyBlockedAgain, l.Impose(LinkBlocked{
			BlockID: BlockID("recovered-" + strconv.FormatInt(known.UpdatedAt.UnixMicro(), 10)),
			Source:  SourceReviewer,
			Ground:  GroundPolicy,
			Reason:  "It was blocked, and the record of the reason was lost.",
		}))
	}
	switch {
	case known.Status != StatusPurged && known.Host != l.URL.Host():
		l.disableAsDifferent(&repair)
	case known.Status != StatusActive && known.Status != StatusBlocked && !l.Disabled:
		repair.add(RemedyClosedAgain, []Event{LinkDisabled{Reason: reasonLost}})
	}
	repair.note(len(repair.Remedies) == 0, RemedyChangesLost)
	return repair
}
