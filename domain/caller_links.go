package domain

// ActsFor reports whether the caller is the owner, or has at least a role in the team that is.
func (c Caller) ActsFor(owner OwnerID, least TeamRole) bool {
	if c.OnlyLink != "" || !c.Has(RoleOwner) {
		return false
	}
	return owner == c.Account.Owner() || c.Teams[TeamID(owner)].Includes(least)
}

// MayReadLinks refuses a caller who can list no links at all. Reviewing and auditing include reading them.
func (c Caller) MayReadLinks() error {
	if c.SeesEveryLink() && c.MayReview() == nil {
		return nil
	}
	return c.require(ScopeLinksRead, RoleOwner, RoleReviewer, RoleAuditor)
}

// SeesEveryLink reports whether the caller's roles show them other owners' links.
func (c Caller) SeesEveryLink() bool { return c.Has(RoleReviewer, RoleAuditor) }

// MayKnowOf refuses a link that the caller's roles and teams hide, in the same words as one that does not exist.
func (c Caller) MayKnowOf(link Link) error {
	if link.Exists() && (c.SeesEveryLink() || c.ActsFor(link.Owner, TeamViewer) || link.Code == c.OnlyLink) {
		return nil
	}
	return ErrLinkNotFound
}

// MayRead refuses a link that the caller cannot read.
func (c Caller) MayRead(link Link) error {
	if err := c.MayReadLinks(); err != nil && c.OnlyLink == "" {
		return err
	}
	return c.MayKnowOf(link)
}

// MayCreate refuses a caller who cannot make or change links.
func (c Caller) MayCreate() error {
	if c.Suspended {
		return ErrSuspended
	}
	return c.require(ScopeLinksWrite, RoleOwner)
}

// MayGiveTo refuses to make a link for an owner, or to give one to it. An admin may do so for anyone.
func (c Caller) MayGiveTo(owner OwnerID) error {
	team, isTeam := owner.Team()
	switch {
	case c.ActsFor(owner, TeamEditor) || c.Administers():
		return nil
	case isTeam:
		return c.requireTeamRole(team, TeamEditor)
	}
	return c.MayAdminister()
}

// ErrNotOwner refuses a change to a link that the caller can see but does not own.
var ErrNotOwner = &Refusal{
	Kind:    Forbidden,
	Cause:   "not-owner",
	Message: "only the link's owner or an admin can do this",
}

// MayManage refuses an owner's command on a link that is not the caller's to change.
func (c Caller) MayManage(link Link) error { return c.mayChange(link, TeamEditor) }

// MayDispose is MayManage for a purge or a transfer, which the link's team could not undo.
func (c Caller) MayDispose(link Link) error { return c.mayChange(link, TeamManager) }

// MayDelete is MayManage, except that it allows the link's manage key.
func (c Caller) MayDelete(link Link) error {
	if c.OnlyLink != "" {
		return c.MayKnowOf(link)
	}
	return c.MayManage(link)
}

// MayAppeal is MayDelete, except that it allows a suspended owner.
func (c Caller) MayAppeal(link Link) error {
	c.Suspended = c.Suspended && !c.Has(RoleOwner)
	return c.MayDelete(link)
}

func (c Caller) mayChange(link Link, least TeamRole) error {
	if err := c.MayCreate(); err != nil {
		return err
	}
	if err := c.MayKnowOf(link); err != nil {
		return err
	}
	switch {
	case c.ActsFor(link.Owner, least) || c.Has(RoleAdmin):
		return nil
	case c.ActsFor(link.Owner, TeamViewer):
		return c.requireTeamRole(TeamID(link.Owner), least)
	}
	return ErrNotOwner
}

// JudgesAppealsOn reports whether a caller who may moderate may also decide the appeals on a link.
// Nobody decides one on their own link, not even an admin.
func (c Caller) JudgesAppealsOn(link Link) bool { return !link.IsOwnLinkOf(c.Account) }

// PurgesReportedLinks reports whether the caller may purge a link while a report on it is open. An owner may not, since
// its reviewer must still see where it led.
func (c Caller) PurgesReportedLinks() bool { return c.Has(RoleAdmin) }

// SeesNotes reports whether the caller may read the notes and reports on a link. Holding
// another role does not show an owner the notes on their own link; being an admin does.
func (c Caller) SeesNotes(link Link) bool {
	return c.SeesEveryLink() && c.MayReview() == nil && (c.Has(RoleAdmin) || !link.IsOwnLinkOf(c.Account))
}

// SeesAllNotes reports whether the caller may read a note in the log that could be about any link.
// An auditor who is also an owner may not, since it could be about one of theirs.
func (c Caller) SeesAllNotes() bool {
	return c.Has(RoleAdmin) || (c.Has(RoleAuditor) && !c.Has(RoleOwner))
}

// SeesDestinations reports whether the caller may read where a link, as it is now, has ever led.
func (c Caller) SeesDestinations(link Link) bool { return !link.Purged || c.MayAudit() == nil }
