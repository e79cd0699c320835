package commands

import (
	"context"
	"slices"

	"linkledger/domain"
	"linkledger/wire"
)

// A MemberFinder finds who is in a team. It fails if it is behind the log.
type MemberFinder interface {
	// Managers gives those who can still act.
	Managers(ctx context.Context, team domain.TeamID) ([]domain.AccountID, error)
	// NeedsManager reports whether the team has a member besides the one who is leaving.
	NeedsManager(ctx context.Context, team domain.TeamID, leaving domain.AccountID) (bool, error)
}

// SetMember adds an account to a team, or changes its role there.
func (s *Service) SetMember(
	ctx context.Context, key domain.APIKey, team domain.TeamID, id domain.AccountID, input wire.SetMember,
) (domain.Member, error) {
	set := func(account domain.Account, caller domain.Caller, reason domain.Reason) ([]domain.Event, error) {
		role, err := domain.ParseTeamRole(input.Role)
		if err != nil {
			return nil, err
		}
		exists, err := s.teamExists(ctx, team)
		if err != nil {
			return nil, err
		}
		if !exists {
			return nil, domain.ErrTeamNotFound
		}
		events, err := account.SetTeamRole(caller, domain.TeamRoleSet{TeamID: team, Role: role, Reason: reason})
		if err != nil || len(events) == 0 {
			return nil, err
		}
		return events, s.checkManagerRemains(ctx, caller, account, team)
	}
	account, err := s.changeAccountAs(ctx, key, mayManageTeam(team), id, input.Reason, s.limitedOnAccount(ctx, set))
	return account.MemberOf(team), err
}

// RemoveMember takes an account out of a team. The links that it made for the team stay there.
func (s *Service) RemoveMember(
	ctx context.Context, key domain.APIKey, team domain.TeamID, id domain.AccountID, reason string,
) (domain.Member, error) {
	remove := func(account domain.Account, caller domain.Caller, reason domain.Reason) ([]domain.Event, error) {
		events, err := account.LeaveTeam(domain.TeamLeft{TeamID: team, Reason: reason})
		if err != nil || len(events) == 0 {
			return nil, err
		}
		return events, s.checkManagerRemains(ctx, caller, account, team)
	}
	may := func(caller domain.Caller) error { return caller.MayRemoveMember(team, id) }
	account, err := s.changeAccountAs(ctx, key, may, id, reason, s.limitedOnAccount(ctx, remove))
	return account.MemberOf(team), err
}

// checkManagerRemains keeps the last manager from stepping down while there is a member to take over. So nobody
// can be trapped in a team that they were added to. One who changes another member remains a manager, and an admin can
// always name one. Two who step down at once can both pass.
func (s *Service) checkManagerRemains(
	ctx context.Context, caller domain.Caller, member domain.Account, team domain.TeamID,
) error {
	if member.ID != caller.Account || member.Teams[team] != domain.TeamManager || caller.Administers() {
		return nil
	}
	managers, err := s.config.Members.Managers(ctx, team)
	isAnother := func(id domain.AccountID) bool { return id != member.ID }
	if err != nil || slices.ContainsFunc(managers, isAnother) {
		return err
	}
	inUse, err := s.config.Members.NeedsManager(ctx, team, member.ID)
	if err == nil && inUse {
		return domain.ErrLastManager
	}
	return err
}
