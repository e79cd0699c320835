package commands

import (
	"context"
	"crypto/rand"

	"linkledger/domain"
	"linkledger/wire"
)

// An AddedKey is a new key of an account.
type AddedKey struct {
	ID domain.KeyID
	// Key is empty for a repeated request.
	Key domain.APIKey
}

// AddKey gives an account another key. This is the only time that the key itself is known.
func (s *Service) AddKey(
	ctx context.Context, by domain.APIKey, id domain.AccountID, input wire.AddKey,
) (AddedKey, error) {
	keyID := newKeyID(ctx)
	key := newSecret(id, keyID)
	add := func(account domain.Account, caller domain.Caller, reason domain.Reason) ([]domain.Event, error) {
		var faults fieldErrors
		added := domain.LimitedKeyAdded{KeyAdded: domain.KeyAdded{KeyID: keyID, Hash: key.Hash(), Reason: reason}}
		added.Label = parse(&faults, domain.ParseKeyLabel, input.Label)
		added.Scopes = parse(&faults, domain.ParseScopes, input.Scopes)
		added.ExpiresAt = domain.Instant(input.ExpiresAt)
		if faults.err != nil {
			return nil, faults.err
		}
		return account.AddKey(caller, added, s.config.Now())
	}
	account, err := s.changeAccountAs(ctx, by, mayChangeKeysOf(id), id, input.Reason, s.limitedOnAccount(ctx, add))
	return AddedKey{ID: keyID, Key: ifRecorded(account, key)}, err
}

// RevokeKey ends one of an account's keys.
func (s *Service) RevokeKey(
	ctx context.Context, by domain.APIKey, id domain.AccountID, keyID domain.KeyID, reason string,
) (domain.Account, error) {
	revoke := func(account domain.Account, caller domain.Caller, reason domain.Reason) ([]domain.Event, error) {
		return account.RevokeKey(caller, keyID, reason)
	}
	return s.changeAccountAs(ctx, by, mayChangeKeysOf(id), id, reason, s.limitedOnAccount(ctx, revoke))
}

func mayChangeKeysOf(id domain.AccountID) permission {
	return func(caller domain.Caller) error { return caller.MayChangeKeysOf(id) }
}

const keyIDBytes = 6

func newKeyID(ctx context.Context) domain.KeyID { return domain.KeyID(newID(ctx, "key", keyIDBytes)) }

func newSecret(account domain.AccountID, id domain.KeyID) domain.APIKey {
	return domain.NewAPIKey(account, id, rand.Text())
}

// newKey makes a key that no request asked for.
func newKey(account domain.AccountID, label domain.KeyLabel, reason domain.Reason) (domain.APIKey, domain.KeyAdded) {
	id := domain.KeyID(randomHex(keyIDBytes))
	key := newSecret(account, id)
	return key, domain.KeyAdded{KeyID: id, Label: label, Hash: key.Hash(), Reason: reason}
}

// ifRecorded gives the key if the account has it, or else "". A repeated request makes a new secret, which is never
// recorded and so must not be shown.
func ifRecorded(account domain.Account, key domain.APIKey) domain.APIKey {
	_, id, _ := key.Claims()
	if recorded, found := account.Key(id); !found || !recorded.Hash.Equal(key.Hash()) {
		return ""
	}
	return key
}
