package cli

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"

	"linkledger/wire"
)

type teamsCommand struct {
	connection `embed:""`

	List    listTeamsCommand    `cmd:"" default:"1" help:"List your teams or, for an admin or an auditor, all."`
	Create  createTeamCommand   `cmd:"" help:"Make a team, with you as its manager."`
	Rename  renameTeamCommand   `cmd:"" help:"Give a team another name."`
	Members listMembersCommand  `cmd:"" help:"List who is in a team."`
	Add     setMemberCommand    `cmd:"" help:"Add someone to a team, or change their role there."`
	Remove  removeMemberCommand `cmd:"" help:"Take someone out of a team, or leave it."`
}

var teamTable = table[wire.Team]{
	plural:  "teams",
	heading: []string{"ID", "NAME", "YOUR ROLE"},
	row: func(team wire.Team) []string {
		return []string{string(team.ID), string(team.Name), string(wire.OrZero(team.Role))}
	},
}

var memberTable = table[wire.Member]{
	plural:  "members",
	heading: []string{"ID", "NAME", "ROLE"},
	row: func(member wire.Member) []string {
		role := cmp.Or(string(wire.OrZero(member.Role)), "none")
		if member.Deactivated {
			role += " (deactivated)"
		}
		return []string{string(member.ID), string(member.Name), role}
	},
}

type teamArgument struct {
	Team string `arg:"" help:"The team's name or ID."`
}

type listTeamsCommand struct{}

func (*listTeamsCommand) Run(ctx context.Context, api client) error {
	return runList(ctx, api, get("/teams", nil), noLimit, teamTable.printList)
}

type createTeamCommand struct {
	Name   string `arg:"" help:"What people call the team."`
	Reason string `placeholder:"TEXT" help:"Why, for the log."`
}

func (c *createTeamCommand) Run(ctx context.Context, api client) error {
	return run(ctx, api, post("/teams", wire.NameTeam{Name: c.Name, Reason: c.Reason}), teamTable.printItem)
}

type renameTeamCommand struct {
	teamArgument      `embed:""`
	createTeamCommand `embed:""`
}

func (c *renameTeamCommand) Run(ctx context.Context, api client) error {
	rename := patch("", wire.NameTeam{Name: c.Name, Reason: c.Reason})
	return runOnOwner(ctx, api, teamOnly, c.Team, rename, teamTable.printItem)
}

type listMembersCommand struct {
	teamArgument `embed:""`
}

func (c *listMembersCommand) Run(ctx context.Context, api client) error {
	path, err := api.ownerPath(ctx, teamOnly, c.Team)
	if err != nil {
		return err
	}
	return runList(ctx, api, get(path+"/members", nil), noLimit, memberTable.printList)
}

type removeMemberCommand struct {
	teamArgument  `embed:""`
	accountChange `embed:""`
}

func (c *removeMemberCommand) Run(ctx context.Context, api client) error {
	return c.runOnMember(ctx, api, remove("", c.Reason))
}

func (c *removeMemberCommand) runOnMember(ctx context.Context, api client, ask call) error {
	if c.Account == "" {
		return errors.New("the account must not be empty")
	}
	account, err := api.ownerID(ctx, accountOnly, c.Account)
	if err != nil {
		return err
	}
	ask.path = "/members/" + url.PathEscape(account)
	return runOnOwner(ctx, api, teamOnly, c.Team, ask, memberTable.printItem)
}

type setMemberCommand struct {
	removeMemberCommand `embed:""`

	Role string `required:"" enum:"viewer,editor,manager" placeholder:"ROLE" help:"viewer, editor or manager."`
}

func (c *setMemberCommand) Run(ctx context.Context, api client) error {
	return c.runOnMember(ctx, api, call{method: http.MethodPut, body: wire.SetMember{Role: c.Role, Reason: c.Reason}})
}
