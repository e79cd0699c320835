package domain

import (
	"slices"
	"strings"
)

// A Caller is an account that has shown one of its keys.
type Caller struct {
	Account   AccountID
	Key       KeyID
	Roles     []Role
	Tier      Tier
	Suspended bool
}

// Actor names the caller in the log.
func (c Caller) Actor() Actor { return Actor{Kind: ActorAccount, ID: string(c.Account), KeyID: c.Key} }

// Has reports whether the caller holds any of the roles. An admin holds them all.
func (c Caller) Has(roles ...Role) bool {
	return slices.ContainsFunc(c.Roles, func(held Role) bool {
		return held == RoleAdmin || slices.Contains(roles, held)
	})
}

// Require refuses a caller who holds none of the roles.
func (c Caller) Require(roles ...Role) error {
	if c.Has(roles...) {
		return nil
	}
	if c.Suspended {
		return ErrSuspended
	}
	names := make([]string, len(roles))
	for i, role := range roles {
		names[i] = string(role)
	}
	return &Refusal{
		Kind:    Forbidden,
		Cause:   "role-missing",
		Message: "this needs the role " + strings.Join(names, " or "),
	}
}

// MayReadLinks refuses a caller who can read no link at all.
func (c Caller) MayReadLinks() error { return c.Require(RoleOwner, RoleReviewer, RoleAuditor) }

// SeesEveryLink reports whether the caller may read other accounts' links.
func (c Caller) SeesEveryLink() bool { return c.Has(RoleReviewer, RoleAuditor) }

// MayRead refuses a link that the caller cannot see, in the same words as one that does not exist.
func (c Caller) MayRead(link Link) error {
	if err := c.MayReadLinks(); err != nil {
		return err
	}
	if !link.Exists() || (link.Owner != c.Account && !c.SeesEveryLink()) {
		return ErrLinkNotFound
	}
	return nil
}

// ErrNotOwner refuses a change to a link that the caller can see but does not own.
var ErrNotOwner = &Refusal{
	Kind:    Forbidden,
	Cause:   "not-owner",
	Message: "only the link's owner or an admin can do this",
}

// MayManage refuses an owner's command on a link that is not the caller's to change.
func (c Caller) MayManage(link Link) error {
	if err := c.MayCreate(); err != nil {
		return err
	}
	return c.MayAppeal(link)
}

// MayAppeal is MayManage, except that it allows a suspended owner.
func (c Caller) MayAppeal(link Link) error {
	if err := c.Require(RoleOwner); err != nil {
		return err
	}
	if err := c.MayRead(link); err != nil {
		return err
	}
	if link.Owner != c.Account && !c.Has(RoleAdmin) {
		return ErrNotOwner
	}
	return nil
}

// MayReview refuses a caller who cannot read the reviewers' queues.
func (c Caller) MayReview() error { return c.Require(RoleReviewer, RoleAuditor) }

// MayModerate refuses a caller who cannot block links, decide cases, sweep, suspend accounts or change the blocklist.
func (c Caller) MayModerate() error { return c.Require(RoleReviewer) }

// JudgesAppealsOn reports whether a caller who may moderate may also decide the appeals on a link.
// Nobody decides one on their own link, not even an admin.
func (c Caller) JudgesAppealsOn(link Link) bool { return link.Owner != c.Account }

// PurgesReportedLinks reports whether the caller may purge a link while a report on it is open. An owner may not, since
// its reviewer must still see where it led.
func (c Caller) PurgesReportedLinks() bool { return c.Has(RoleAdmin) }

// MayAdminister refuses a caller who cannot change accounts, keys, webhooks or the log's signing.
func (c Caller) MayAdminister() error { return c.Require(RoleAdmin) }

// MayAudit refuses a caller who cannot read the whole log, every account and the state of the service.
func (c Caller) MayAudit() error { return c.Require(RoleAuditor) }

// MayReadAccount refuses an account, with its keys, that is not the caller's own, unless the caller is an auditor.
func (c Caller) MayReadAccount(id AccountID) error {
	if id == c.Account {
		return nil
	}
	return c.MayAudit()
}

// MayReadStats refuses a caller who can read no statistics at all.
func (c Caller) MayReadStats() error { return c.Require(RoleOwner, RoleAnalyst, RoleAuditor) }

// MayReadAllStats refuses a caller who cannot read the statistics of other accounts' links.
func (c Caller) MayReadAllStats() error { return c.Require(RoleAnalyst, RoleAuditor) }

// SeesStatsOf reports whether the caller may read the statistics of an account's links.
func (c Caller) SeesStatsOf(owner AccountID) bool {
	return (c.Has(RoleOwner) && owner == c.Account) || c.MayReadAllStats() == nil
}

// SeesNotes reports whether the caller may read the notes and reports on a link. Holding
// another role does not show an owner the notes on their own link; being an admin does.
func (c Caller) SeesNotes(link Link) bool {
	return c.Has(RoleAdmin) || (c.SeesEveryLink() && link.Owner != c.Account)
}

// SeesAllNotes reports whether the caller may read a note in the log that could be about any link.
// An auditor who is also an owner may not, since it could be about one of theirs.
func (c Caller) SeesAllNotes() bool {
	return c.Has(RoleAdmin) || (c.Has(RoleAuditor) && !c.Has(RoleOwner))
}

// SeesContacts reports whether the caller may read the contacts in the reports that they can see.
func (c Caller) SeesContacts() bool { return c.Has(RoleReviewer) }

// SeesDestinations reports whether the caller may read where a link, as it is now, has ever led.
func (c Caller) SeesDestinations(link Link) bool { return !link.Purged || c.Has(RoleAuditor) }

// MayCreate refuses a caller who cannot make or change links.
func (c Caller) MayCreate() error {
	if c.Suspended {
		return ErrSuspended
	}
	return c.Require(RoleOwner)
}
