package console

import (
	"context"

	"linkledger/domain"
	"linkledger/queries"
	"linkledger/wire"
)

func teamPath(id domain.TeamID) string { return "/teams/" + string(id) }

func (s *server) showTeams(ctx context.Context, r *request) (reply, error) {
	found, err := s.Queries.Teams(ctx, r.caller, r.paging(2*pageSize))
	return page{view: "teams", Title: "Teams", Section: "/teams", Stale: found.Stale, Data: found}, err
}

func (s *server) createTeam(ctx context.Context, r *request) (reply, error) {
	team, err := s.Commands.CreateTeam(ctx, r.Key, wire.NameTeam{Name: r.form.get("name")})
	return done(teamPath(team.ID), "The team is made, and you are its manager."), err
}

type teamData struct {
	domain.Team
	queries.Page[domain.Member]
}

func (s *server) showTeam(ctx context.Context, r *request, id domain.TeamID) (reply, error) {
	team, err := s.Queries.Team(ctx, r.caller, id)
	if err != nil {
		return nil, err
	}
	members, err := s.Queries.Members(ctx, r.caller, id, r.paging(4*pageSize))
	shown := page{
		view: "team", Title: string(team.Name), Section: "/teams", Stale: members.Stale, Data: teamData{team, members},
		forms: formValues{"rename": {"name": {string(team.Name)}}, "member": {"role": {string(domain.TeamEditor)}}},
	}
	return shown, err
}

// changeTeam serves every form on a team's page.
func (s *server) changeTeam(ctx context.Context, r *request, id domain.TeamID) (reply, error) {
	if r.form.action() == "rename" {
		_, err := s.Commands.RenameTeam(ctx, r.Key, id, wire.NameTeam{Name: r.form.get("name")})
		return done(teamPath(id), "The team is renamed."), err
	}
	account, err := s.Queries.FindAccount(ctx, r.caller, "account", r.form.get("account"))
	if err != nil {
		return nil, err
	}
	switch r.form.action() {
	case "set":
		member, err := s.Commands.SetMember(ctx, r.Key, id, account, wire.SetMember{Role: r.form.get("role")})
		return done(teamPath(id), string(member.Name)+" now has the role "+string(member.Role)+"."), err
	case "remove":
		member, err := s.Commands.RemoveMember(ctx, r.Key, id, account, "")
		if account == r.caller.Account {
			return done("/teams", "You have left the team."), err
		}
		return done(teamPath(id), string(member.Name)+" is no longer in the team."), err
	}
	return nil, errUnknownAction
}

// membershipSubject is what a member's own row relies on, so that a stale page can neither undo a change of role nor
// bring back someone who was removed.
func membershipSubject(team domain.TeamID, member domain.Member) subject {
	return subject{
		name:    "account " + string(member.Account) + " in " + string(team),
		aspects: map[aspect]string{memberRole: string(member.Role)},
	}
}

// ShownRole gives the digest for the form in a member's row.
func (d teamData) ShownRole(member domain.Member) string {
	return membershipSubject(d.ID, member).digest(memberRole)
}
