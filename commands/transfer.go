package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// Transfer gives a link to another owner. The caller may no longer be able to read it afterwards.
func (s *Service) Transfer(ctx context.Context, caller domain.Caller, change Change, to string) (domain.Link, error) {
	transfer := func(link domain.Link, reason domain.Reason, _ time.Time) ([]domain.Event, error) {
		heir, err := parseOwnerID("to", to)
		if err != nil {
			return nil, err
		}
		events, err := link.Transfer(caller, heir, reason)
		if err != nil || len(events) == 0 {
			return nil, err
		}
		return events, s.checkHeir(ctx, "to", heir)
	}
	// Whoever gave the link to a team may be only an editor there. They can repeat their request all the same, since
	// it then changes nothing.
	authorise := func(link domain.Link) error {
		if caller.ActsFor(link.Owner, domain.TeamEditor) && link.Owner == domain.OwnerID(to) {
			return caller.MayManage(link)
		}
		return caller.MayTransfer(link)
	}
	changed, err := s.changeOwnLink(ctx, caller, change, authorise, transfer)
	return changed.current, err
}

func parseOwnerID(field, text string) (domain.OwnerID, error) {
	id, valid := domain.ParseOwnerID(text)
	if !valid {
		return "", domain.InvalidValue(field, "must be the ID of an account or a team")
	}
	return id, nil
}

// checkHeir refuses to give links to an owner that is not there to take them.
func (s *Service) checkHeir(ctx context.Context, field string, heir domain.OwnerID) error {
	if team, isTeam := heir.Team(); isTeam {
		exists, err := s.teamExists(ctx, team)
		if err == nil && !exists {
			return domain.NoSuchOwner(field)
		}
		return err
	}
	account, err := eventstore.LoadAccount(ctx, s.store, domain.AccountID(heir))
	if err != nil {
		return err
	}
	return account.CheckHeir(field)
}

// ownerOfNew gives whose a new link will be: the caller's, unless they name a team of theirs or are an admin.
func (s *Service) ownerOfNew(ctx context.Context, caller domain.Caller, text string) (domain.OwnerID, error) {
	if text == "" || text == string(caller.Account) {
		return caller.Account.Owner(), nil
	}
	owner, err := parseOwnerID("owner", text)
	if err != nil {
		return "", err
	}
	if err := caller.MayGiveTo(owner); err != nil || caller.ActsFor(owner, domain.TeamEditor) {
		return owner, err
	}
	return owner, s.checkHeir(ctx, "owner", owner)
}
