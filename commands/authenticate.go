package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Authenticate finds whose key this is. It may answer from an account read up to CacheMaxAge ago,
// but reads the log before it refuses a key, so a new key works everywhere at once.
func (s *Service) Authenticate(ctx context.Context, key domain.APIKey) (domain.Caller, error) {
	if caller, known := s.AuthenticateFromCache(key); known {
		return caller, nil
	}
	return s.authenticateFromLog(ctx, key)
}

// AuthenticateFromCache does not read the log, so it does not know a key whose account has not been used lately.
func (s *Service) AuthenticateFromCache(key domain.APIKey) (domain.Caller, bool) {
	if caller, configured := s.configuredAdmin(key); configured {
		return caller, true
	}
	id, _, _ := key.Claims()
	account, _ := s.accounts.get(eventstore.AccountStream(id))
	caller, err := s.callerOf(account, key)
	return caller, err == nil
}

func (s *Service) configuredAdmin(key domain.APIKey) (domain.Caller, bool) {
	if s.config.AdminKey == "" || !key.Hash().Equal(s.config.AdminKey.Hash()) {
		return domain.Caller{}, false
	}
	return domain.Caller{
		Account: domain.AdminAccount,
		Name:    domain.AccountName(domain.AdminAccount),
		Key:     domain.ConfiguredKeyID,
		Roles:   []domain.Role{domain.RoleAdmin},
	}, true
}

func (s *Service) authenticateFromLog(ctx context.Context, key domain.APIKey) (domain.Caller, error) {
	if caller, configured := s.configuredAdmin(key); configured {
		return caller, nil
	}
	if code, isManageKey := key.ManagedLink(); isManageKey {
		link, err := eventstore.LoadLink(ctx, s.store, code)
		if err != nil {
			return domain.Caller{}, err
		}
		return link.Authenticate(key)
	}
	id, _, ok := key.Claims()
	if !ok {
		return domain.Caller{}, domain.ErrBadKey
	}
	account, err := s.accounts.fill(ctx, s.store, eventstore.AccountStream(id))
	if err != nil {
		return domain.Caller{}, err
	}
	return s.callerOf(account, key)
}

func (s *Service) callerOf(account domain.Account, key domain.APIKey) (domain.Caller, error) {
	caller, err := account.Authenticate(key, s.config.Now(), s.config.KeyLapse)
	if _, listed := account.Key(caller.Key); listed && s.config.KeyUsed != nil {
		s.config.KeyUsed(caller.Account, caller.Key)
	}
	return caller, err
}
