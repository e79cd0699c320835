package domain

import (
	"slices"
	"time"
)

// An Account is the state that an account's events add up to. The zero Account does not exist.
type Account struct {
	ID AccountID `json:"id"`
	Profile
	// Email is not in the log. It is nil unless it was looked up, and empty if the account has none.
	Email *EmailAddress `json:"-"`
	// Suspension is the reason for it, while the account is suspended. Deactivation is likewise.
	Suspension   Reason      `json:"suspension,omitempty"`
	Deactivation Reason      `json:"deactivation,omitempty"`
	Keys         []Key       `json:"keys,omitempty"`
	Teams        Memberships `json:"teams,omitempty"`
	Holds        Holds       `json:"holds,omitempty"`
	// Transfer is the latest of all the account's links.
	Transfer AccountTransfer `json:"transfer,omitzero"`
	// SignedInAt is the time of the latest single sign-on. It is zero for an account that an admin made.
	SignedInAt time.Time `json:"signedInAt,omitzero"`
	CreatedAt  time.Time `json:"createdAt"`
	Revision   Revision  `json:"revision"`
	UpdatedAt  time.Time `json:"updatedAt"`

	// The rest stay out of read models.

	// SessionKeys are those of the latest single sign-ons.
	SessionKeys []Key `json:"-"`
	// SuspensionChange is the latest suspension or reinstatement. DeactivationChange is likewise.
	SuspensionChange   Act `json:"-"`
	DeactivationChange Act `json:"-"`
}

// Refusals that follow from an account's state.
var (
	ErrAccountNotFound = &Refusal{Kind: NotFound, Cause: "account-not-found", Message: "there is no such account"}
	ErrAdminRole       = &Refusal{
		Kind:    Conflict,
		Cause:   "admin-role-required",
		Field:   "roles",
		Message: "roles of the admin account must include admin",
	}
)

// Exists reports whether the account was ever created.
func (a Account) Exists() bool { return a.ID != "" }

// Evolve applies a recorded event. It leaves the receiver's slices untouched.
func (a Account) Evolve(fact Fact) Account {
	switch e := fact.Event.(type) {
	case AccountCreated:
		a = Account{ID: e.AccountID, Profile: e.Profile, CreatedAt: fact.At}
	case AccountChanged:
		a.Profile = e.Profile
	case AccountSuspended:
		a.Suspension = e.Reason
		a.SuspensionChange = actOf(fact, e.Reason)
	case AccountReinstated:
		a.Suspension = ""
		a.SuspensionChange = actOf(fact, e.Reason)
	case AccountDeactivated:
		a.Deactivation = e.Reason
		a.DeactivationChange = actOf(fact, e.Reason)
		a.Keys = a.keysRevoked(fact.At, func(Key) bool { return true })
		a.SessionKeys = nil
	case AccountReactivated:
		a.Deactivation = ""
		a.DeactivationChange = actOf(fact, e.Reason)
	case KeyAdded:
		a.Keys = a.keysWith(LimitedKeyAdded{KeyAdded: e}, fact)
	case LimitedKeyAdded:
		a.Keys = a.keysWith(e, fact)
	case KeyRevoked:
		a.Keys = a.keysRevoked(fact.At, func(key Key) bool { return key.ID == e.KeyID })
	case SignedIn:
		a.SignedInAt = fact.At
		a.SessionKeys = a.sessionKeysWith(e)
	case TeamRoleSet:
		a.Teams = a.Teams.with(e.TeamID, e.Role)
	case TeamLeft:
		a.Teams = a.Teams.with(e.TeamID, "")
	case AccountHeld:
		a.Holds = a.Holds.with(HoldPlaced(e), fact.At)
	case AccountReleased:
		a.Holds = a.Holds.without(HoldsReleased(e))
	case AccountTransferStarted:
		a.Transfer = AccountTransfer{AccountTransferStarted: e, By: fact.Actor, StartedAt: fact.At}
	case AccountTransferFinished:
		a.Transfer.FinishedAt = fact.At
	}
	a.Revision, a.UpdatedAt = fact.Revision, fact.At
	return a
}

// Change replaces the profile. The admin account keeps its role, so that there is always a way in.
func (a Account) Change(to Profile, reason Reason) ([]Event, error) {
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case a.ID == AdminAccount && !slices.Contains(to.Roles, RoleAdmin):
		return nil, ErrAdminRole
	case to.Name == a.Name && to.Tier == a.Tier && slices.Equal(to.Roles, a.Roles):
		return nil, nil
	}
	return []Event{AccountChanged{Profile: to, Reason: reason}}, nil
}
