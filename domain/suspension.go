package domain

import "slices"

// AccountSuspended stops an account from changing anything but appealing. Its links go on redirecting.
type AccountSuspended struct {
	Reason Reason `json:"reason"`
}

// AccountReinstated undoes AccountSuspended.
type AccountReinstated struct {
	Reason Reason `json:"reason,omitempty"`
}

func (AccountSuspended) Type() EventType  { return "AccountSuspended" }
func (AccountReinstated) Type() EventType { return "AccountReinstated" }

// Refusals to do with suspension.
var (
	ErrSuspended = &Refusal{
		Kind:    Forbidden,
		Cause:   "account-suspended",
		Message: "the account is suspended; until it is reinstated, it can at most read its own links and appeal",
	}
	ErrSuspendAdmin = &Refusal{
		Kind:    Conflict,
		Cause:   ErrAdminRole.Cause,
		Message: "the admin account cannot be suspended",
	}
)

// Suspendable reports whether the account can ever be suspended.
func (a Account) Suspendable() bool { return a.ID != AdminAccount }

// Suspend suspends the account.
func (a Account) Suspend(by Caller, reason Reason) ([]Event, error) {
	if err := a.checkSuspender(by); err != nil {
		return nil, err
	}
	switch {
	case !a.Suspendable():
		return nil, ErrSuspendAdmin
	case reason == "":
		return nil, required("reason")
	case a.Suspension != "":
		return nil, a.SuspensionChange.repeat("the account was already suspended", reason)
	}
	return []Event{AccountSuspended{Reason: reason}}, nil
}

// Reinstate ends a suspension.
func (a Account) Reinstate(by Caller, reason Reason) ([]Event, error) {
	if err := a.checkSuspender(by); err != nil {
		return nil, err
	}
	switch {
	case a.SuspensionChange == Act{}:
		return nil, nil
	case a.Suspension == "":
		return nil, a.SuspensionChange.repeat("the account was already reinstated", reason)
	}
	return []Event{AccountReinstated{Reason: reason}}, nil
}

// checkSuspender lets a reviewer act on plain owners, and only an admin on staff.
func (a Account) checkSuspender(by Caller) error {
	if err := by.MayModerate(); err != nil {
		return err
	}
	switch {
	case !a.Exists():
		return ErrAccountNotFound
	case slices.ContainsFunc(a.Roles, func(role Role) bool { return role != RoleOwner }):
		return by.requireRole(RoleAdmin)
	}
	return nil
}

// Caller gives the account as it acts through a key. While it is suspended, it is at most an owner.
func (a Account) Caller(key KeyID) Caller {
	caller := Caller{
		Account: a.ID, Name: a.Name, Key: key, Roles: a.Roles, Tier: a.Tier, Suspended: a.Suspension != "",
		Teams: a.Teams,
	}
	if caller.Suspended && caller.Has(RoleOwner) {
		caller.Roles = []Role{RoleOwner}
	} else if caller.Suspended {
		caller.Roles = nil
	}
	return caller
}
