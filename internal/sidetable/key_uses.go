package sidetable

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"linkledger/domain"
)

const keyUsePrefix = "key-used/"

// KeyUses remembers when each API key was last used, to the minute. Checking a key must not wait for a store, so uses
// are noted in memory and saved later. A crash loses those of the last moments.
type KeyUses struct {
	table *Table

	mu sync.Mutex
	// noted has the latest use that this process saw, and saved the latest that it wrote.
	noted, saved map[usedKey]time.Time
}

type usedKey struct {
	account domain.AccountID
	key     domain.KeyID
}

func (k usedKey) name() string { return keyUsePrefix + string(k.account) + "/" + string(k.key) }

// NewKeyUses makes a KeyUses.
func NewKeyUses(table *Table) *KeyUses {
	return &KeyUses{table: table, noted: map[usedKey]time.Time{}, saved: map[usedKey]time.Time{}}
}

// Note records a use, in memory.
func (u *KeyUses) Note(account domain.AccountID, key domain.KeyID) {
	minute := time.Now().UTC().Truncate(time.Minute)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.noted[usedKey{account, key}] = minute
}

// Save writes the uses that are not in the table yet. It must not be called twice at once.
func (u *KeyUses) Save(ctx context.Context) error {
	unsaved := u.unsaved()
	if len(unsaved) == 0 {
		return nil
	}
	var rows []Row
	for key, at := range unsaved {
		rows = append(rows, Row{Key: key.name(), Value: at.Format(time.RFC3339)})
	}
	// In one order, so that two processes cannot each hold a row that the other needs.
	slices.SortFunc(rows, func(a, b Row) int { return strings.Compare(a.Key, b.Key) })
	if err := u.table.PutRows(ctx, rows); err != nil {
		return err
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	maps.Copy(u.saved, unsaved)
	return nil
}

// unsaved also forgets the keys that have not been used for a while.
func (u *KeyUses) unsaved() map[usedKey]time.Time {
	u.mu.Lock()
	defer u.mu.Unlock()
	unsaved := map[usedKey]time.Time{}
	for key, at := range u.noted {
		if !at.Equal(u.saved[key]) {
			unsaved[key] = at
		} else if time.Since(at) > time.Hour {
			delete(u.noted, key)
			delete(u.saved, key)
		}
	}
	return unsaved
}

// AddLastUses fills in when the accounts' keys were last used. If the table does not answer, it gives what this process
// has seen.
func (u *KeyUses) AddLastUses(ctx context.Context, accounts []domain.Account) {
	var names []string
	for _, account := range accounts {
		for _, key := range account.Keys {
			names = append(names, usedKey{account.ID, key.ID}.name())
		}
	}
	stored, _ := u.table.GetAll(ctx, names)
	u.mu.Lock()
	defer u.mu.Unlock()
	for _, account := range accounts {
		for i, key := range account.Keys {
			used := usedKey{account.ID, key.ID}
			at, _ := time.Parse(time.RFC3339, stored[used.name()]) // It is zero if there is none.
			if u.noted[used].After(at) {
				at = u.noted[used]
			}
			account.Keys[i].LastUsedAt = at
		}
	}
}
