package commands

import (
	"context"
	"crypto/rand"

	"linkledger/domain"
)

// An AddedKey is a new key of an account.
type AddedKey struct {
	ID domain.KeyID
	// Key is empty for a repeated request.
	Key domain.APIKey
}

// AddKey gives an account another key. This is the only time that the key itself is known.
func (s *Service) AddKey(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, labelText, reason string,
) (AddedKey, error) {
	keyID := newKeyID(ctx)
	key := newSecret(id, keyID)
	add := func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		label, err := domain.ParseKeyLabel(labelText)
		if err != nil {
			return nil, err
		}
		return account.AddKey(domain.KeyAdded{KeyID: keyID, Label: label, Hash: key.Hash(), Reason: reason})
	}
	account, err := s.changeAccountAsAdmin(ctx, adminKey, id, reason, add)
	return AddedKey{ID: keyID, Key: ifRecorded(account, key)}, err
}

// RevokeKey ends one of an account's keys.
func (s *Service) RevokeKey(
	ctx context.Context, adminKey domain.APIKey, id domain.AccountID, keyID domain.KeyID, reason string,
) (domain.Account, error) {
	revoke := func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		return account.RevokeKey(keyID, reason)
	}
	return s.changeAccountAsAdmin(ctx, adminKey, id, reason, revoke)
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
	if _, err := callerOf(account, key); err != nil {
		return ""
	}
	return key
}
