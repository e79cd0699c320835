package commands

import (
	"context"
	"errors"

	"linkledger/domain"
	"linkledger/eventstore"
)

// nameWhoWasFirst adds an account's name to the refusal of an action that it had already done. Any other error is left
// as it is. So is that refusal if the account cannot be read, since it still has the account's ID.
func (s *Service) nameWhoWasFirst(ctx context.Context, err error) error {
	repeat, isRepeat := errors.AsType[*domain.RepeatError](err)
	if !isRepeat || repeat.First.By.Kind != domain.ActorAccount {
		return err
	}
	account, loadErr := eventstore.LoadAccount(ctx, s.store, domain.AccountID(repeat.First.By.ID))
	if loadErr != nil {
		return err
	}
	return repeat.Naming(account.Name)
}
