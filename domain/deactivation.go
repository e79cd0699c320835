package domain

// AccountDeactivated ends all of an account's keys and sessions for good, and refuses its sign-ins.
// Its links go on redirecting.
type AccountDeactivated struct {
	Reason Reason `json:"reason"`
}

// AccountReactivated lets an account sign in and be given keys again.
type AccountReactivated struct {
	Reason Reason `json:"reason,omitempty"`
}

func (AccountDeactivated) Type() EventType { return "AccountDeactivated" }
func (AccountReactivated) Type() EventType { return "AccountReactivated" }

// Refusals to do with deactivation.
var (
	ErrAccountDeactivated = &Refusal{
		Kind:    Conflict,
		Cause:   "account-deactivated",
		Message: "the account is deactivated; an admin must reactivate it first",
	}
	ErrDeactivateAdmin = &Refusal{
		Kind:    Conflict,
		Cause:   ErrAdminRole.Cause,
		Message: "the admin account cannot be deactivated",
	}
)

// Deactivated reports whether the account's access has been ended.
func (a Account) Deactivated() bool { return a.Deactivation != "" }

// Deactivate ends the account's access. Unless heir is empty, the same append begins to give its links away.
func (a Account) Deactivate(heir OwnerID, reason Reason) ([]Event, error) {
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case a.ID == AdminAccount:
		return nil, ErrDeactivateAdmin
	case reason == "":
		return nil, required("reason")
	case a.Deactivated() && heir == "":
		return nil, a.DeactivationChange.repeat("the account was already deactivated", reason)
	}
	var events []Event
	if !a.Deactivated() {
		events = append(events, AccountDeactivated{Reason: reason})
	}
	if heir == "" {
		return events, nil
	}
	// Each link's history shows this to its new owners, and why someone left is not for them to read.
	transfer, err := a.StartTransfer(heir, "its owner's account was deactivated")
	return append(events, transfer...), err
}

// Reactivate ends a deactivation. The keys that it ended stay so.
func (a Account) Reactivate(reason Reason) ([]Event, error) {
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case a.DeactivationChange == Act{}:
		return nil, nil
	case !a.Deactivated():
		return nil, a.DeactivationChange.repeat("the account was already reactivated", reason)
	}
	return []Event{AccountReactivated{Reason: reason}}, nil
}
