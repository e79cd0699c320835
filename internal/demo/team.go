package demo

import (
	"context"

	"linkledger/domain"
	"linkledger/wire"
)

// teamwork has the sample owner make a team, add the second owner to it, and give it a link.
func (s *seeder) teamwork() []step {
	var team domain.Team
	found := func(ctx context.Context) (err error) {
		key := s.secrets[owner]
		if team, err = s.commands.CreateTeam(ctx, key, wire.NameTeam{Name: "Sample team"}); err != nil {
			return err
		}
		editor := wire.SetMember{Role: string(domain.TeamEditor), Reason: marked("they look after the pricing page")}
		if _, err := s.commands.SetMember(ctx, key, team.ID, s.callers[secondOwner].Account, editor); err != nil {
			return err
		}
		s.callers[owner], err = s.commands.Authenticate(ctx, key)
		return err
	}
	share := func(ctx context.Context) error {
		change := s.change("pricing", "we look after it together")
		return errorOf(s.commands.Transfer(ctx, s.callers[owner], change, string(team.ID)))
	}
	return []step{{15.3, found}, {15.2, share}}
}
