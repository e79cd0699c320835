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
	// Suspension is the reason for it, while the account is suspended.
	Suspension Reason    `json:"suspension,omitempty"`
	Keys       []Key     `json:"keys,omitempty"`
	CreatedAt  time.Time `json:"createdAt"`
	Revision   Revision  `json:"revision"`
	UpdatedAt  time.Time `json:"updatedAt"`
	// SuspensionChange is the latest suspension or reinstatement. It stays out of read models.
	SuspensionChange Act `json:"-"`
}

// A Key is what an account remembers of an APIKey.
type Key struct {
	ID        KeyID     `json:"id"`
	Label     KeyLabel  `json:"label,omitempty"`
	Hash      KeyHash   `json:"-"` // stays out of read models
	CreatedAt time.Time `json:"createdAt"`
	RevokedAt time.Time `json:"revokedAt,omitzero"`
}

// Refusals that follow from an account's state.
var (
	ErrAccountNotFound = &Refusal{Kind: NotFound, Cause: "account-not-found", Message: "there is no such account"}
	ErrKeyNotFound     = &Refusal{Kind: NotFound, Cause: "key-not-found", Message: "the account has no such key"}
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
	case KeyAdded:
		a.Keys = append(slices.Clip(a.Keys), Key{ID: e.KeyID, Label: e.Label, Hash: e.Hash, CreatedAt: fact.At})
	case KeyRevoked:
		if i := a.keyIndex(e.KeyID); i >= 0 {
			a.Keys = slices.Clone(a.Keys)
			a.Keys[i].RevokedAt = fact.At
		}
	}
	a.Revision, a.UpdatedAt = fact.Revision, fact.At
	return a
}

// Key gives one of the account's keys, unless it was revoked.
func (a Account) Key(id KeyID) (Key, bool) {
	if i := a.keyIndex(id); i >= 0 && a.Keys[i].RevokedAt.IsZero() {
		return a.Keys[i], true
	}
	return Key{}, false
}

func (a Account) keyIndex(id KeyID) int {
	return slices.IndexFunc(a.Keys, func(k Key) bool { return k.ID == id })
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

// AddKey adds a key. An ID that the account already has, even a revoked one, records nothing.
func (a Account) AddKey(key KeyAdded) ([]Event, error) {
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case a.keyIndex(key.KeyID) >= 0:
		return nil, nil
	}
	return []Event{key}, nil
}

// RevokeKey ends a key.
func (a Account) RevokeKey(id KeyID, reason Reason) ([]Event, error) {
	i := a.keyIndex(id)
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case i < 0:
		return nil, ErrKeyNotFound
	case !a.Keys[i].RevokedAt.IsZero():
		return nil, nil
	}
	return []Event{KeyRevoked{KeyID: id, Reason: reason}}, nil
}
