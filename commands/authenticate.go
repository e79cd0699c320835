package commands

import (
	"context"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// configuredKeyID names Config.AdminKey in the log.
const configuredKeyID domain.KeyID = "configured"

// Authenticate finds whose key this is. It may answer from an account read up to KeyMaxAge ago,
// but refuses a key only on the log's word, so a new one works everywhere at once.
func (s *Service) Authenticate(ctx context.Context, key domain.APIKey) (domain.Caller, error) {
	if id, _, ok := key.Claims(); ok {
		if caller, err := callerOf(s.accounts.get(id), key); err == nil {
			return caller, nil
		}
	}
	return s.authenticateFromLog(ctx, key)
}

func (s *Service) authenticateFromLog(ctx context.Context, key domain.APIKey) (domain.Caller, error) {
	if s.config.AdminKey != "" && key.Hash().Equal(s.config.AdminKey.Hash()) {
		return domain.Caller{Account: domain.AdminAccount, Key: configuredKeyID, Roles: []domain.Role{domain.RoleAdmin}}, nil
	}
	id, _, ok := key.Claims()
	if !ok {
		return domain.Caller{}, domain.ErrBadKey
	}
	account, err := s.accounts.fill(func() (domain.Account, error) { return eventstore.LoadAccount(ctx, s.store, id) })
	if err != nil {
		return domain.Caller{}, err
	}
	return callerOf(account, key)
}

func callerOf(account domain.Account, key domain.APIKey) (domain.Caller, error) {
	_, keyID, _ := key.Claims()
	if known, ok := account.Key(keyID); !ok || !known.Hash.Equal(key.Hash()) {
		return domain.Caller{}, domain.ErrBadKey
	}
	return domain.Caller{Account: account.ID, Key: keyID, Roles: account.Roles}, nil
}

// Observe tells the service of new records, so that a revoked key stops working sooner than KeyMaxAge.
func (s *Service) Observe(records []eventstore.Record) {
	for _, record := range records {
		if id, ok := record.Stream.Account(); ok {
			s.accounts.forget(id)
		}
	}
}

// An accountCache holds accounts that exist, so its size is bounded by what admins have made.
type accountCache struct {
	maxAge  time.Duration
	mu      sync.RWMutex
	entries map[domain.AccountID]cachedAccount
	changes uint64
}

type cachedAccount struct {
	account domain.Account
	asOf    time.Time
}

func newAccountCache(maxAge time.Duration) *accountCache {
	return &accountCache{maxAge: maxAge, entries: map[domain.AccountID]cachedAccount{}}
}

// get gives the zero Account when it has none that is fresh.
func (c *accountCache) get(id domain.AccountID) domain.Account {
	c.mu.RLock()
	defer c.mu.RUnlock()
	if entry := c.entries[id]; time.Since(entry.asOf) < c.maxAge {
		return entry.account
	}
	return domain.Account{}
}

// fill keeps what load reads, unless an account changed meanwhile: the read may be from before that.
func (c *accountCache) fill(load func() (domain.Account, error)) (domain.Account, error) {
	c.mu.RLock()
	changes, began := c.changes, time.Now()
	c.mu.RUnlock()
	account, err := load()
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && account.Exists() && changes == c.changes {
		c.entries[account.ID] = cachedAccount{account: account, asOf: began}
	}
	return account, err
}

func (c *accountCache) forget(id domain.AccountID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, id)
	c.changes++
}
