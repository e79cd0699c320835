package domain

import "slices"

// AdminConfirmed notes that the account was a working admin when another was about to stop being one.
// It changes nothing but the account's revision, which makes any change that was decided before it start again.
type AdminConfirmed struct {
	// Leaving is the other account.
	Leaving AccountID `json:"leaving"`
}

func (AdminConfirmed) Type() EventType { return "AdminConfirmed" }

// ErrLastAdmin refuses a change after which nobody could administer the service.
var ErrLastAdmin = &Refusal{
	Kind: Conflict, Cause: "last-admin",
	Message: "this would leave no working admin; " +
		"first add another key with no scopes and no expiry, or give another account the admin role",
}

// IsWorkingAdmin reports whether someone can act as an admin through one of the account's stored keys.
// A key that has limits, or that lapses without a single sign-on, cannot be counted on for that.
func (a Account) IsWorkingAdmin() bool {
	hasKey := slices.ContainsFunc(a.Keys, func(key Key) bool { return key.RevokedAt.IsZero() && key.unlimited() })
	return hasKey && !a.HasSingleSignOn() && a.Caller("").Has(RoleAdmin)
}

// StopsBeingAdmin reports whether the account is a working admin, and would not be one after the events.
func (a Account) StopsBeingAdmin(events []Event) bool {
	after := a
	for _, event := range events {
		after = after.Evolve(Fact{Event: event, At: a.UpdatedAt})
	}
	return a.IsWorkingAdmin() && !after.IsWorkingAdmin()
}
