package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// CreateTeam makes a team, with the caller as its manager. The membership is a second append, so a crash between the
// two leaves a team that nobody is in, until the request is repeated.
func (s *Service) CreateTeam(ctx context.Context, key domain.APIKey, input wire.NameTeam) (domain.Team, error) {
	caller, reason, err := s.permitKey(ctx, key, domain.Caller.MayCreateTeam, input.Reason)
	if err != nil {
		return domain.Team{}, err
	}
	id := domain.NewTeamID(newID(ctx, "team", 8))
	take := s.takeChangeTo(ctx, caller, caller.Account.Owner())
	create := func(domain.Team) ([]domain.Event, error) {
		name, err := domain.ParseTeamName(input.Name)
		if err != nil {
			return nil, err
		}
		if err := caller.Teams.CheckRoom(caller); err != nil {
			return nil, err
		}
		return []domain.Event{domain.TeamCreated{TeamID: id, Name: name, Reason: reason}}, take()
	}
	op := newOperation(caller.Actor())
	team, err := changeStream(ctx, s, op, eventstore.TeamStream(id), create)
	if err != nil {
		return domain.Team{}, err
	}
	join := func(account domain.Account) ([]domain.Event, error) {
		return account.SetTeamRole(caller, domain.TeamRoleSet{TeamID: id, Role: domain.TeamManager})
	}
	_, err = s.changeAccount(ctx, op, false, caller.Account, join)
	return team, err
}

// RenameTeam gives a team another name.
func (s *Service) RenameTeam(
	ctx context.Context, key domain.APIKey, id domain.TeamID, input wire.NameTeam,
) (domain.Team, error) {
	caller, reason, err := s.permitKey(ctx, key, mayManageTeam(id), input.Reason)
	if err != nil {
		return domain.Team{}, err
	}
	name, err := domain.ParseTeamName(input.Name)
	if err != nil {
		return domain.Team{}, err
	}
	take := s.takeChangeTo(ctx, caller, id.Owner())
	rename := func(team domain.Team) ([]domain.Event, error) {
		events, err := team.Rename(name, reason)
		if err != nil {
			return nil, err
		}
		return events, s.count(ctx, caller, events, take)
	}
	return changeStream(ctx, s, newOperation(caller.Actor()), eventstore.TeamStream(id), rename)
}

func mayManageTeam(id domain.TeamID) permission {
	return func(caller domain.Caller) error { return caller.MayManageTeam(id) }
}

func (s *Service) teamExists(ctx context.Context, id domain.TeamID) (bool, error) {
	_, exists, err := s.store.ReadLast(ctx, eventstore.TeamStream(id))
	return exists, err
}
