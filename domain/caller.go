package domain

import (
	"cmp"
	"slices"
)

// A Caller is an account that has shown one of its keys. It may do what its roles and the key's scopes both allow.
type Caller struct {
	Account   AccountID
	Name      AccountName
	Key       KeyID
	Roles     []Role
	Tier      Tier
	Suspended bool
	Teams     Memberships
	Limits    KeyLimits
	// OnlyLink is set for the holder of an anonymous link's manage key, who has no account.
	OnlyLink Code
}

// Actor names the caller in the log.
func (c Caller) Actor() Actor { return Actor{Kind: ActorAccount, ID: string(c.Account), KeyID: c.Key} }

// Has reports whether the caller holds any of the roles. An admin holds them all.
func (c Caller) Has(roles ...Role) bool {
	return slices.ContainsFunc(c.Roles, func(held Role) bool {
		return held == RoleAdmin || slices.Contains(roles, held)
	})
}

// requireRole refuses a caller who holds none of the roles.
func (c Caller) requireRole(roles ...Role) error {
	switch {
	case c.Has(roles...):
		return nil
	case c.Suspended:
		return ErrSuspended
	case c.OnlyLink != "":
		return ErrManageKeyOnly
	}
	return &Refusal{Kind: Forbidden, Cause: "role-missing", Message: "this needs the role " + joined(roles, " or ")}
}

// require refuses a caller who holds none of the roles, or whose key lacks the scope.
func (c Caller) require(scope Scope, roles ...Role) error {
	return cmp.Or(c.requireRole(roles...), c.requireScope(scope))
}

// MayReview refuses a caller who cannot read the reviewers' queues.
func (c Caller) MayReview() error {
	if c.Has(RoleAuditor) && c.Limits.allows(ScopeAudit) {
		return nil
	}
	return c.require(ScopeReview, RoleReviewer, RoleAuditor)
}

// MayModerate refuses a caller who cannot block links, decide cases, sweep, suspend accounts or change the blocklist.
func (c Caller) MayModerate() error { return c.require(ScopeReview, RoleReviewer) }

// MayAdminister refuses a caller who cannot change accounts, others' keys and webhooks, or the log's signing.
func (c Caller) MayAdminister() error { return c.require(ScopeAdmin, RoleAdmin) }

// Administers reports whether MayAdminister allows the caller.
func (c Caller) Administers() bool { return c.Has(RoleAdmin) && c.Limits.allows(ScopeAdmin) }

// MayErase refuses a caller who cannot erase. An erasure shows what it takes, which a key reads only as an auditor's.
func (c Caller) MayErase() error { return cmp.Or(c.MayAdminister(), c.MayAudit()) }

// MayAudit refuses a caller who cannot read the whole log, the past and the state of the service.
func (c Caller) MayAudit() error { return c.require(ScopeAudit, RoleAuditor) }

// MayReadAccounts refuses a caller who cannot read every account.
func (c Caller) MayReadAccounts() error {
	if c.Administers() {
		return nil
	}
	return c.MayAudit()
}

// MayReadAccount refuses an account, with its keys, that is not the caller's own, unless they may read every one.
func (c Caller) MayReadAccount(id AccountID) error {
	if id == c.Account && c.OnlyLink == "" {
		return nil
	}
	return c.MayReadAccounts()
}

// MayReadStats refuses a caller who can read no statistics at all.
func (c Caller) MayReadStats() error {
	return c.require(ScopeStatsRead, RoleOwner, RoleAnalyst, RoleAuditor)
}

// MayReadAllStats refuses a caller who cannot read the statistics of other accounts' links.
func (c Caller) MayReadAllStats() error { return c.require(ScopeStatsRead, RoleAnalyst, RoleAuditor) }

// SeesStatsOf reports whether the caller may read the statistics of an owner's links.
func (c Caller) SeesStatsOf(owner OwnerID) bool {
	return c.MayReadStats() == nil && (c.ActsFor(owner, TeamViewer) || c.Has(RoleAnalyst, RoleAuditor))
}

// SeesContacts reports whether the caller may read the contacts in the reports that they can see.
func (c Caller) SeesContacts() bool { return c.MayModerate() == nil }
