package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// StartLog gives the log's epoch and permutation key, recording them if the log is new.
// Of several processes that start at once, all get those of the first.
func StartLog(ctx context.Context, store eventstore.Store) (domain.LogStarted, error) {
	return retryConflicts(ctx, func() (domain.LogStarted, error) {
		started, last, err := eventstore.LoadLast[domain.LogStarted](ctx, store, eventstore.EpochStream)
		if err != nil || last.Revision != eventstore.NoStream {
			return started, err
		}
		started = domain.LogStarted{Epoch: NewEpoch(), PermutationKey: domain.PermutationKey(randomHex(32))}
		_, err = commit(ctx, store, newOperation(domain.JobSetup.Actor()), write{
			stream: eventstore.EpochStream,
			after:  eventstore.NoStream,
			at:     domain.Instant(time.Now()),
			events: []domain.Event{started},
		})
		return started, err
	})
}

// SetUpAdmin creates the admin account if the log has none. If no AdminKey is configured and the
// account has never had a key, it makes one and returns it. That key goes to save before it is
// recorded, so that a crash cannot leave a key that nobody has.
func (s *Service) SetUpAdmin(ctx context.Context, save func(domain.APIKey) error) (domain.APIKey, error) {
	var made domain.APIKey
	setUp := func(admin domain.Account) ([]domain.Event, error) {
		var events []domain.Event
		if !admin.Exists() {
			events = append(events, domain.AccountCreated{
				AccountID: domain.AdminAccount,
				Profile: domain.Profile{
					Name:  "admin",
					Roles: []domain.Role{domain.RoleAdmin},
					Tier:  domain.DefaultTier,
				},
			})
		}
		made = "" // An earlier attempt may have made a key, and then lost to another process.
		if s.config.AdminKey != "" || len(admin.Keys) > 0 {
			return events, nil
		}
		var added domain.KeyAdded
		made, added = newKey(domain.AdminAccount, "first start", "")
		return append(events, added), save(made)
	}
	_, err := s.changeAccount(ctx, newOperation(domain.JobSetup.Actor()), false, domain.AdminAccount, setUp)
	return made, err
}
