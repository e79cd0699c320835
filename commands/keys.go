package commands

import (
	"context"
	"crypto/rand"

	"linkledger/domain"
)

// AddKey gives an account another key. This is the only time that the key itself is known.
func (s *Service) AddKey(ctx context.Context, adminKey domain.APIKey, id domain.AccountID, labelText, reason string) (domain.APIKey, error) {
	var key domain.APIKey
	_, err := s.administer(ctx, adminKey, id, reason, func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		label, err := domain.ParseKeyLabel(labelText)
		if err != nil {
			return nil, err
		}
		var added domain.KeyAdded
		key, added = newKey(id, label, reason)
		return account.AddKey(added)
	})
	return key, err
}

// RevokeKey ends one of an account's keys.
func (s *Service) RevokeKey(ctx context.Context, adminKey domain.APIKey, id domain.AccountID, keyID domain.KeyID, reason string) (domain.Account, error) {
	return s.administer(ctx, adminKey, id, reason, func(account domain.Account, reason domain.Reason) ([]domain.Event, error) {
		return account.RevokeKey(keyID, reason)
	})
}

func newKey(account domain.AccountID, label domain.KeyLabel, reason domain.Reason) (domain.APIKey, domain.KeyAdded) {
	id := domain.KeyID(randomHex(6))
	key := domain.NewAPIKey(account, id, rand.Text())
	return key, domain.KeyAdded{KeyID: id, Label: label, Hash: key.Hash(), Reason: reason}
}
