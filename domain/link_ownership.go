package domain

import (
	"fmt"
	"slices"
	"time"
)

// LinkTransferred gives a link to another owner.
type LinkTransferred struct {
	From OwnerID `json:"from"`
	To   OwnerID `json:"to"`
	// ByAdmin means that the actor did not act as the link's owner, and so may still judge it.
	ByAdmin bool   `json:"byAdmin,omitempty"`
	Reason  Reason `json:"reason,omitempty"`
}

// LinkOwnershipRecovered puts back who has and had a link, after the log lost some of that.
type LinkOwnershipRecovered struct {
	Owner        OwnerID     `json:"owner"`
	FormerOwners []OwnerID   `json:"formerOwners,omitempty"`
	Editors      []AccountID `json:"editors,omitempty"`
	Retargeters  []AccountID `json:"retargeters,omitempty"`
	Reason       Reason      `json:"reason"`
}

func (LinkTransferred) Type() EventType        { return "LinkTransferred" }
func (LinkOwnershipRecovered) Type() EventType { return "LinkOwnershipRecovered" }

// Ties are who else a link has had to do with. They are zero for a link that only ever belonged to one account.
type Ties struct {
	// FormerOwners has each owner that gave the link away, once, from the first.
	FormerOwners  []OwnerID `json:"formerOwners,omitempty"`
	TransferredAt time.Time `json:"transferredAt,omitzero"`
	// OwnedSince is the revision at which its present owner got it.
	OwnedSince Revision `json:"ownedSince,omitempty"`
	// Author is the account that made the link for a team.
	Author AccountID `json:"author,omitempty"`
	// Editors are the accounts that changed it for a team. Retargeters are those of them that changed its destination.
	Editors     []AccountID `json:"editors,omitempty"`
	Retargeters []AccountID `json:"retargeters,omitempty"`
}

func (t Ties) countTies() int { return len(t.FormerOwners) + len(t.Editors) + len(t.Retargeters) }

// maxFormerOwners bounds a link's state. An admin can go past it.
const maxFormerOwners = 100

// Refusals of a transfer.
var (
	ErrTransferBlocked = &Refusal{
		Kind:    Conflict,
		Cause:   ErrLinkBlocked.Cause,
		Message: "the link is blocked; only an admin can transfer it",
	}
	ErrTransferToAccount = &Refusal{
		Kind:    Forbidden,
		Cause:   "role-missing",
		Field:   "to",
		Message: "to must be a team of yours; only an admin can give a link to an account",
	}
	ErrTooManyOwners = &Refusal{
		Kind:    Conflict,
		Cause:   "too-many-owners",
		Message: fmt.Sprintf("the link has had %d owners; only an admin can transfer it again", maxFormerOwners),
	}
)

// FirstOwner is the owner for whom the link was made.
func (l Link) FirstOwner() OwnerID {
	if len(l.FormerOwners) > 0 {
		return l.FormerOwners[0]
	}
	return l.Owner
}

// Creator is whose quota the link counts against, wherever it has gone since.
func (l Link) Creator() OwnerID {
	if l.Author != "" {
		return l.Author.Owner()
	}
	return l.FirstOwner()
}

// EverOwnedBy reports whether the link belongs to an owner, or ever did.
func (l Link) EverOwnedBy(owner OwnerID) bool {
	return l.Owner == owner || slices.Contains(l.FormerOwners, owner)
}

// IsOwnLinkOf reports whether an account ever owned the link, made it, or changed it as its owner.
// Such an account does not judge it. Merely being in its team is not enough.
func (l Link) IsOwnLinkOf(id AccountID) bool {
	return id != "" && (l.EverOwnedBy(id.Owner()) || l.Author == id || slices.Contains(l.Editors, id))
}

// MayTransfer refuses a caller who cannot give the link away.
func (c Caller) MayTransfer(link Link) error {
	if c.Administers() {
		return c.MayKnowOf(link)
	}
	return c.MayDispose(link)
}

// Transfer gives the link to a team of the caller's or, for an admin, to anyone.
func (l Link) Transfer(by Caller, to OwnerID, reason Reason) ([]Event, error) {
	if err := l.changeable(); err != nil || to == l.Owner {
		return nil, err
	}
	transferred := LinkTransferred{From: l.Owner, To: to, ByAdmin: by.Administers(), Reason: reason}
	switch {
	case transferred.ByAdmin:
		return []Event{transferred}, nil
	case !to.IsTeam():
		return nil, ErrTransferToAccount
	case l.blocked():
		return nil, ErrTransferBlocked
	case len(l.FormerOwners) >= maxFormerOwners:
		return nil, ErrTooManyOwners
	}
	return []Event{transferred}, by.MayGiveTo(to)
}

// evolveOwnership applies what an event says about who has the link, and who has acted for its team.
func (l Link) evolveOwnership(fact Fact) Link {
	if l.Owner.IsTeam() && fact.Actor.Kind == ActorAccount && isOwnersChange(fact.Event) {
		l.Editors = withNew(l.Editors, AccountID(fact.Actor.ID))
		if SetsDestination(fact.Event) {
			l.Retargeters = withNew(l.Retargeters, AccountID(fact.Actor.ID))
		}
	}
	switch e := fact.Event.(type) {
	case LinkTransferred:
		l = l.givenTo(e.To, fact)
	case LinkOwnershipRecovered:
		if e.Owner != l.Owner {
			l = l.givenTo(e.Owner, fact)
		}
		l.FormerOwners = withNew(l.FormerOwners, e.FormerOwners...)
		l.Editors = withNew(l.Editors, e.Editors...)
		l.Retargeters = withNew(l.Retargeters, e.Retargeters...)
	}
	return l
}

func (l Link) givenTo(owner OwnerID, fact Fact) Link {
	l.FormerOwners = withNew(l.FormerOwners, l.Owner)
	l.Owner = owner
	l.TransferredAt = fact.At
	l.OwnedSince = fact.Revision
	l.ExternalID = ""
	return l
}

// MayChangeOwner reports whether an event of this type can give a link another owner.
func MayChangeOwner(eventType EventType) bool {
	return eventType == LinkTransferred{}.Type() || eventType == LinkOwnershipRecovered{}.Type()
}

func isOwnersChange(event Event) bool {
	switch e := event.(type) {
	case LinkRetargeted, LinkExpiryChanged, LinkDescribed, LinkDisabled, LinkEnabled,
		LinkDeleted, LinkRestored, LinkPurged, AppealFiled,
		LinkStartChanged, LinkVisitLimitChanged, LinkPasswordChanged, LinkFallbackChanged, LinkTargetsChanged,
		LinkForwardingChanged, LinkExternalIDChanged:
		return true
	case LinkTransferred:
		return !e.ByAdmin
	}
	return false
}

// withNew adds those of the values that the list lacks, and leaves the list itself untouched.
func withNew[T comparable](list []T, values ...T) []T {
	for _, value := range values {
		if !slices.Contains(list, value) {
			list = append(slices.Clip(list), value)
		}
	}
	return list
}

// recoverOwnership gives the event that restores a known state's owner and ties, if the link lacks any. A transfer
// that the log has, and that is the later, stands.
func (l Link) recoverOwnership(known Link) []Event {
	recovered := LinkOwnershipRecovered{
		Owner:        known.Owner,
		FormerOwners: known.FormerOwners,
		Editors:      known.Editors,
		Retargeters:  known.Retargeters,
		Reason:       reasonLost,
	}
	if l.TransferredAt.After(known.TransferredAt) {
		recovered.Owner = l.Owner
	}
	after := l.evolveOwnership(Fact{Event: recovered})
	if after.Owner == l.Owner && after.countTies() == l.countTies() {
		return nil
	}
	return []Event{recovered}
}

// CheckHeir refuses to give links to an account whose access has ended, since nobody could then manage them.
func (a Account) CheckHeir(field string) error {
	switch {
	case !a.Exists():
		return NoSuchOwner(field)
	case a.Deactivated():
		return InvalidValue(field, "names an account that is deactivated")
	}
	return nil
}

// NoSuchOwner refuses a field that should name an account or a team.
func NoSuchOwner(field string) error { return InvalidValue(field, "names no account or team") }
