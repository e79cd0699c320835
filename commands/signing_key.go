package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// SetFirstSigningKey records a key unless the log has one. Of several processes that try at once, all get the
// key of the first.
func (s *Service) SetFirstSigningKey(ctx context.Context, key domain.PublicKey) (domain.SigningKeys, error) {
	decide := func(keys domain.SigningKeys) ([]domain.Event, error) { return keys.SetFirst(key), nil }
	op := newOperation(domain.JobSetup.Actor())
	return changeStream(withoutRequest(ctx), s, op, eventstore.SigningKeyStream, decide)
}

// ChangeSigningKey records an admin's decision to sign with another key. The admin's API key is checked against
// the log, uncached. Only then is choose asked for the new key, and a repeated request does not ask it at all.
func (s *Service) ChangeSigningKey(
	ctx context.Context, adminKey domain.APIKey, reasonText string,
	choose func(domain.SigningKeys) (domain.PublicKey, error),
) (domain.SigningKeys, error) {
	caller, reason, err := s.permitKey(ctx, adminKey, domain.Caller.MayAdminister, reasonText)
	if err != nil {
		return domain.SigningKeys{}, err
	}
	decide := func(keys domain.SigningKeys) ([]domain.Event, error) {
		key, err := choose(keys)
		if err != nil {
			return nil, err
		}
		return keys.Change(key, reason)
	}
	return changeStream(ctx, s, newOperation(caller.Actor()), eventstore.SigningKeyStream, decide)
}
