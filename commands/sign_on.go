package commands

import (
	"context"
	"sync"

	"linkledger/domain"
)

// SignOn admits a person whom the identity provider has vouched for. It opens their account or brings its roles up to
// date, and gives a key that acts for it during one session.
func (s *Service) SignOn(ctx context.Context, person domain.Person) (domain.APIKey, error) {
	id := person.AccountID(s.config.Log.PermutationKey)
	roles := s.config.GroupRoles.Of(person.Groups)
	caller := domain.Caller{Account: id, Key: domain.KeyID(domain.SessionKeyPrefix + randomHex(keyIDBytes))}
	key := newSecret(id, caller.Key)
	session := domain.SignedIn{
		KeyID:     caller.Key,
		Hash:      key.Hash(),
		ExpiresAt: domain.Instant(s.config.Now().Add(domain.SignOnLength)),
	}
	take := sync.OnceValue(func() error { return s.config.ChangeLimits.TakeSignIn(ctx, caller) })
	signIn := func(account domain.Account) ([]domain.Event, error) {
		events, err := account.SignIn(id, person, roles, session)
		if err != nil || len(roles) == 0 {
			return events, err
		}
		if err := take(); err != nil || account.Exists() {
			return events, err
		}
		return events, s.keepFirstEmail(ctx, id, person)
	}
	if _, err := s.changeAccount(ctx, newOperation(caller.Actor()), false, id, signIn); err != nil {
		return "", err
	}
	if len(roles) == 0 {
		return "", domain.ErrNoMappedGroup
	}
	return key, nil
}

// keepFirstEmail takes a new account's address from the provider. From then on it is an admin's to change or remove.
func (s *Service) keepFirstEmail(ctx context.Context, id domain.AccountID, person domain.Person) error {
	// An address that we cannot send to must not keep its person out.
	address, _ := domain.ParseEmailAddress(person.Email)
	if address == "" {
		return nil
	}
	return s.config.Emails.KeepEmail(ctx, id, address)
}
