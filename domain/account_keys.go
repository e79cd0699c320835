package domain

import (
	"fmt"
	"slices"
	"time"
)

// A Key is what an account remembers of an APIKey.
type Key struct {
	ID    KeyID    `json:"id"`
	Label KeyLabel `json:"label,omitempty"`
	Hash  KeyHash  `json:"-"` // stays out of read models
	KeyLimits
	MadeBy    Actor     `json:"madeBy,omitzero"`
	CreatedAt time.Time `json:"createdAt"`
	RevokedAt time.Time `json:"revokedAt,omitzero"`
	// LastUsedAt is not in the log. It is zero unless it was looked up.
	LastUsedAt time.Time `json:"-"`
}

// Ended reports whether the key was revoked or has expired.
func (k Key) Ended(now time.Time) bool { return !k.RevokedAt.IsZero() || k.Expired(now) }

// maxOwnKeys is how many working keys an account may give itself, and how many of its ended ones it remembers.
const maxOwnKeys = 100

// Refusals to do with an account's keys.
var (
	ErrKeyNotFound = &Refusal{Kind: NotFound, Cause: "key-not-found", Message: "the account has no such key"}
	ErrTooManyKeys = &Refusal{
		Kind:    Conflict,
		Cause:   "too-many-keys",
		Message: fmt.Sprintf("the account has %d working keys, which is the limit; revoke one first", maxOwnKeys),
	}
	ErrRevokeWider = &Refusal{
		Kind:    Forbidden,
		Cause:   "key-too-wide",
		Message: "that key is wider or longer-lived than the one that you are using, which so cannot revoke it",
	}
)

// keysWith adds a key. It forgets the oldest ended keys that the account made itself, so that its state stays small
// however often it replaces them. The log keeps them.
func (a Account) keysWith(added LimitedKeyAdded, fact Fact) []Key {
	forgettable := func(key Key) bool { return key.MadeBy.ID == string(a.ID) && key.Ended(fact.At) }
	surplus := countKeys(a.Keys, forgettable) - maxOwnKeys
	var keys []Key
	for _, key := range a.Keys {
		if surplus > 0 && forgettable(key) {
			surplus--
			continue
		}
		keys = append(keys, key)
	}
	return append(keys, Key{
		ID:        added.KeyID,
		Label:     added.Label,
		Hash:      added.Hash,
		KeyLimits: added.KeyLimits,
		MadeBy:    fact.Actor,
		CreatedAt: fact.At,
	})
}

func countKeys(keys []Key, counts func(Key) bool) (count int) {
	for _, key := range keys {
		if counts(key) {
			count++
		}
	}
	return count
}

func (a Account) keysRevoked(at time.Time, picked func(Key) bool) []Key {
	keys := slices.Clone(a.Keys)
	for i, key := range keys {
		if key.RevokedAt.IsZero() && picked(key) {
			keys[i].RevokedAt = at
		}
	}
	return keys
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

// Authenticate gives the account as it acts through a key. lapse is how long the keys of a person with single sign-on
// work after their last sign-in; zero is for ever.
func (a Account) Authenticate(secret APIKey, now time.Time, lapse time.Duration) (Caller, error) {
	_, id, _ := secret.Claims()
	if a.HasSingleSignOn() && len(a.Roles) == 0 {
		return Caller{}, ErrBadKey // The provider has said that the person is in no mapped group.
	}
	if session, found := find(a.SessionKeys, func(key Key) bool { return key.ID == id }); found {
		if !session.Hash.Equal(secret.Hash()) || session.Expired(now) {
			return Caller{}, ErrBadKey
		}
		// A session is the person, so its end does not limit the keys that it makes.
		return a.Caller(id), nil
	}
	key, found := a.Key(id)
	switch {
	case !found || !key.Hash.Equal(secret.Hash()):
		return Caller{}, ErrBadKey
	case key.Expired(now):
		return Caller{}, badKey("the API key expired at " + key.ExpiresAt.Format(time.RFC3339))
	case a.HasSingleSignOn() && lapse > 0 && now.Sub(a.SignedInAt) > lapse:
		return Caller{}, badKey("the API key has lapsed, since its account was last signed in to on " +
			a.SignedInAt.Format(time.DateOnly) + "; it works again after a single sign-on to the console")
	}
	caller := a.Caller(id)
	caller.Limits = key.KeyLimits
	return caller, nil
}

// badKey says why a key no longer works, to someone who has shown that they hold it.
func badKey(message string) error {
	refusal := *ErrBadKey
	refusal.Message = message
	return &refusal
}

// MayChangeKeysOf refuses a caller who cannot add or revoke an account's keys. Anyone may change their own.
func (c Caller) MayChangeKeysOf(id AccountID) error {
	if id == c.Account && c.OnlyLink == "" {
		return nil
	}
	return c.MayAdminister()
}

// AddKey adds a key. An ID that the account already has, even a revoked one, records nothing.
func (a Account) AddKey(by Caller, key LimitedKeyAdded, now time.Time) ([]Event, error) {
	working := countKeys(a.Keys, func(key Key) bool { return !key.Ended(now) })
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case a.keyIndex(key.KeyID) >= 0:
		return nil, nil
	case by.Suspended:
		return nil, ErrSuspended
	case a.Deactivated():
		return nil, ErrAccountDeactivated
	case key.Expired(now):
		return nil, ErrExpiryPast
	case working >= maxOwnKeys && !by.Administers():
		return nil, ErrTooManyKeys
	}
	return []Event{key.Event()}, by.Limits.MayMake(key.KeyLimits)
}

// RevokeKey ends a key.
func (a Account) RevokeKey(by Caller, id KeyID, reason Reason) ([]Event, error) {
	i := a.keyIndex(id)
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case i < 0:
		return nil, ErrKeyNotFound
	case !a.Keys[i].RevokedAt.IsZero():
		return nil, nil
	case by.Limits.MayMake(a.Keys[i].KeyLimits) != nil && !by.Administers():
		return nil, ErrRevokeWider
	}
	return []Event{KeyRevoked{KeyID: id, Reason: reason}}, nil
}
