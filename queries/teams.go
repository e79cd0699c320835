package queries

import (
	"context"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// teamReads is how many teams' names are read at once.
const teamReads = 8

// Teams lists the caller's teams or, for an admin or an auditor, every team.
func (s *Service) Teams(ctx context.Context, caller domain.Caller, paging Paging) (Page[domain.Team], error) {
	if err := caller.MayListTeams(); err != nil {
		return Page[domain.Team]{}, err
	}
	if caller.SeesEveryTeam() {
		page, err := s.config.Dashboard.Teams(ctx, paging.Cursor, paging.Limit)
		return Page[domain.Team](page), err
	}
	ids, err := pageOf(caller.Teams.Teams(), paging)
	if err != nil {
		return Page[domain.Team]{}, err
	}
	teams, err := s.namedTeams(ctx, ids.Items)
	return Page[domain.Team]{Items: teams, Next: ids.Next}, err
}

// OwnTeams gives the teams in which the caller has at least a role, to pick from.
func (s *Service) OwnTeams(ctx context.Context, caller domain.Caller, least domain.TeamRole) ([]domain.Team, error) {
	var ids []domain.TeamID
	for _, id := range caller.Teams.Teams() {
		if caller.ActsFor(id.Owner(), least) {
			ids = append(ids, id)
		}
	}
	return s.namedTeams(ctx, ids)
}

// TeamsOf gives the teams of an account that the caller may read.
func (s *Service) TeamsOf(ctx context.Context, caller domain.Caller, account domain.Account) ([]domain.Team, error) {
	if err := caller.MayReadAccount(account.ID); err != nil {
		return nil, err
	}
	return s.namedTeams(ctx, account.Teams.Teams())
}

// Team gives a team's ID and its present name.
func (s *Service) Team(ctx context.Context, caller domain.Caller, id domain.TeamID) (domain.Team, error) {
	if err := caller.MayReadTeam(id); err != nil {
		return domain.Team{}, err
	}
	team, err := s.namedTeam(ctx, id)
	if err == nil && team.Name == "" {
		return domain.Team{}, domain.ErrTeamNotFound
	}
	return team, err
}

// Members lists who is in a team, in the order in which their accounts were opened.
func (s *Service) Members(
	ctx context.Context, caller domain.Caller, id domain.TeamID, paging Paging,
) (Page[domain.Member], error) {
	if _, err := s.Team(ctx, caller, id); err != nil {
		return Page[domain.Member]{}, err
	}
	accounts, err := s.config.Dashboard.Members(ctx, id, paging.Cursor, paging.Limit)
	page := Page[domain.Member]{Next: accounts.Next, Stale: accounts.Stale}
	for _, account := range accounts.Items {
		page.Items = append(page.Items, account.MemberOf(id))
	}
	return page, err
}

func (s *Service) namedTeams(ctx context.Context, ids []domain.TeamID) ([]domain.Team, error) {
	teams := make([]domain.Team, len(ids))
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(teamReads)
	for i, id := range ids {
		reading.Go(func() (err error) {
			teams[i], err = s.namedTeam(ctx, id)
			return err
		})
	}
	return teams, reading.Wait()
}

// namedTeam reads only the last event, since each has the name. The name is empty if there is no such team.
func (s *Service) namedTeam(ctx context.Context, id domain.TeamID) (domain.Team, error) {
	last, exists, err := s.config.Log.ReadLast(ctx, eventstore.TeamStream(id))
	if err != nil || !exists {
		return domain.Team{ID: id}, err
	}
	event, err := eventstore.Decode(last)
	if err != nil {
		return domain.Team{ID: id}, err
	}
	return domain.Team{ID: id, Name: domain.Team{}.Evolve(event.Fact()).Name}, nil
}
