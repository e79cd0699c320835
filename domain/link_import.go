package domain

import (
	"strconv"
	"time"
)

const (
	// clockAllowance is how far ahead a creation time may be, as when a file's zone was not known.
	clockAllowance = 24 * time.Hour
	maxBlocks      = 32
)

// An ImportedLink is a link as it stood elsewhere, with each value already parsed. Its expiry may be in the past.
type ImportedLink struct {
	NewLink
	// CreatedAt is zero if it is not known.
	CreatedAt time.Time
	Clicks    int64
	// Visits are those that have been taken under its limit.
	Visits                               int
	Disabled, Protected, Deleted, Purged bool
	Restrictions                         []Restriction
	// Blocks are only for an importer who may moderate. Anyone else's blocked link is BannedElsewhere, and has none.
	Blocks          []ImportedBlock
	BannedElsewhere bool
}

// An ImportedBlock is one reason for which a link was banned.
type ImportedBlock struct {
	Reason Reason
	Ground Ground
	// By is the moderator who answers for these words. It is empty for a block that was exported as unverified.
	By AccountID
}

// reasonBanned is in our own words, since those of the file may be anyone's.
const reasonBanned Reason = "it was blocked or banned before its import"

// Notice tells the importer how the link differs from what they sent. It is usually empty.
func (i ImportedLink) Notice() string {
	if !i.BannedElsewhere {
		return ""
	}
	return "Only a reviewer or an admin can import blocks, so they were left out, and the link is switched off."
}

// WasBanned reports whether the link was blocked where it came from. Its destination is then not screened, since a
// refusal would lose its code.
func (i ImportedLink) WasBanned() bool { return i.BannedElsewhere || len(i.Blocks) > 0 }

// Check refuses values that cannot be true.
func (i ImportedLink) Check(now time.Time) error {
	switch {
	case i.CreatedAt.After(now.Add(clockAllowance)):
		return InvalidValue("createdAt", "is in the future: "+i.CreatedAt.Format(time.RFC3339))
	case i.Clicks < 0:
		return InvalidValue("importedClicks", "must not be negative")
	case i.Visits < 0 || i.Visits > MaxVisitLimit:
		return invalid("invalid-value", "visitsTaken", "must be from 0 to %d", MaxVisitLimit)
	case len(i.Blocks) > maxBlocks:
		return invalid("too-long", "blocks", "has %d entries; the limit is %d", len(i.Blocks), maxBlocks)
	case i.Purged && i.Alias == "":
		return required("code")
	}
	return i.checkBehaviour()
}

// Import gives the events that issue the link in its old state. They are one append, so it is never open in between.
func (i ImportedLink) Import(code Code, now time.Time) []Event {
	created := i.created(code, now)
	created.Imported = true
	created.ImportedClicks = i.Clicks
	if !i.CreatedAt.IsZero() {
		created.CreatedAt = i.CreatedAt
	}
	if i.MaxVisits > 0 {
		created.ImportedVisits = i.Visits
	}
	events := append([]Event{created}, i.laterEvents()...)
	limited := Link{Behaviour: i.Behaviour, ImportedVisits: i.Visits}
	events = append(events, limited.RecordExhaustion(VisitsTaken{})...)
	if reason := i.closedReason(); reason != "" {
		events = append(events, LinkDisabled{Reason: reason, Unscreened: i.BannedElsewhere})
	} else if i.Disabled {
		events = append(events, LinkDisabled{Reason: "it was switched off before its import"})
	}
	if i.Deleted {
		events = append(events, LinkDeleted{Reason: "it was deleted before its import"})
	}
	for n, block := range i.Blocks {
		if block.Reason == "" {
			block.Reason = "It was banned before it was moved here."
		}
		events = append(events, LinkBlocked{
			BlockID: BlockID("import-" + strconv.Itoa(n+1)),
			Source:  SourceImport,
			By:      block.By,
			Ground:  block.Ground,
			Reason:  block.Reason,
		})
	}
	if i.Purged {
		events = append(events, LinkPurged{Reason: "it was purged before its import"})
	}
	return events
}

// closedReason says why the link arrives disabled though its file does not have it so. It is empty if it does not.
func (i ImportedLink) closedReason() Reason {
	restricted := i.restrictedReason()
	switch {
	case !i.BannedElsewhere:
		return restricted
	case restricted == "":
		return reasonBanned
	}
	return reasonBanned + ", and " + restricted
}

// MatchedBy judges an existing link that has the imported link's code: either it is that same link, or the import is
// refused. It may have been edited since an earlier import, so it is given both as it was created and as it is now.
// Another account's link matches only for an admin.
func (i ImportedLink) MatchedBy(by Caller, first, current Link, now time.Time) error {
	taken := func(why string) error {
		return &Refusal{
			Kind:    Conflict,
			Cause:   "code-taken",
			Field:   "code",
			Message: "code " + strconv.Quote(string(current.Code)) + " is taken " + why + ", which was left as it is",
		}
	}
	restricted := i.restrictedReason() != "" || i.WasBanned() || i.MaxVisits > 0 || now.Before(i.StartsAt)
	switch {
	case !by.ActsFor(current.Owner, TeamViewer) && !by.Has(RoleAdmin):
		return taken("by another account's link")
	case i.Purged && current.Purged:
		return nil
	case i.Purged || (i.URL != first.URL && i.URL != current.URL):
		return taken("by a link to another destination")
	case restricted && current.isOpenToAll(now) && first.isOpenToAll(first.CreatedAt):
		return taken("by an open link, though this one is banned, has a password or is restricted")
	}
	return nil
}

func (l Link) isOpenToAll(now time.Time) bool {
	return l.Status(now) == StatusActive && !l.HasPassword && l.MaxVisits == 0
}
