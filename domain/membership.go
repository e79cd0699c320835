package domain

import (
	"fmt"
	"maps"
	"slices"
)

// A TeamRole is what a member may do in a team. Each includes those before it.
type TeamRole string

// The roles in a team.
const (
	TeamViewer  TeamRole = "viewer"  // reads its links and their statistics
	TeamEditor  TeamRole = "editor"  // makes, changes and deletes its links, and appeals
	TeamManager TeamRole = "manager" // purges its links, gives them away, and chooses its members
)

// TeamRoles gives every role in a team, the least first.
func TeamRoles() []TeamRole { return []TeamRole{TeamViewer, TeamEditor, TeamManager} }

// ParseTeamRole checks a role in a team.
func ParseTeamRole(text string) (TeamRole, error) {
	if !slices.Contains(TeamRoles(), TeamRole(text)) {
		return "", InvalidValue("role", "must be viewer, editor or manager")
	}
	return TeamRole(text), nil
}

// Includes reports whether the role allows all that another does. The empty role, of a non-member, includes none.
func (r TeamRole) Includes(other TeamRole) bool {
	return slices.Index(TeamRoles(), r) >= slices.Index(TeamRoles(), other)
}

// TeamRoleSet makes the account a member of a team, or changes its role there.
// It is in the account's stream, so that checking a key reads one stream however many teams there are.
type TeamRoleSet struct {
	TeamID TeamID   `json:"teamId"`
	Role   TeamRole `json:"role"`
	Reason Reason   `json:"reason,omitempty"`
}

// TeamLeft ends the account's membership of a team.
type TeamLeft struct {
	TeamID TeamID `json:"teamId"`
	Reason Reason `json:"reason,omitempty"`
}

func (TeamRoleSet) Type() EventType { return "TeamRoleSet" }
func (TeamLeft) Type() EventType    { return "TeamLeft" }

// Memberships gives an account's role in each of its teams. It is never changed in place.
type Memberships map[TeamID]TeamRole

// with gives a copy with another role in one team. The empty role leaves the team out.
func (m Memberships) with(team TeamID, role TeamRole) Memberships {
	changed := Memberships{}
	maps.Copy(changed, m)
	changed[team] = role
	if role == "" {
		delete(changed, team)
	}
	return changed
}

// Teams gives the teams, in order of ID.
func (m Memberships) Teams() []TeamID { return slices.Sorted(maps.Keys(m)) }

// A Member is an account in one team.
type Member struct {
	Account     AccountID
	Name        AccountName
	Role        TeamRole
	Deactivated bool
}

// MemberOf gives the account as a member of a team. Its role is empty if it is none.
func (a Account) MemberOf(team TeamID) Member {
	return Member{Account: a.ID, Name: a.Name, Role: a.Teams[team], Deactivated: a.Deactivated()}
}

// Manages reports whether the member is a manager who can still act.
func (m Member) Manages() bool { return m.Role == TeamManager && !m.Deactivated }

// maxTeams bounds an account's state, which any manager can add to. An admin can go past it.
const maxTeams = 1000

// Refusals to change a team's members.
var (
	ErrTooManyTeams = &Refusal{
		Kind:    Conflict,
		Cause:   "too-many-teams",
		Message: fmt.Sprintf("the account is in %d teams, which is the limit; it must leave one first", maxTeams),
	}
	ErrLastManager = &Refusal{
		Kind:    Conflict,
		Cause:   "last-manager",
		Message: "this would leave the team with no manager; first make another member a manager",
	}
)

// CheckRoom refuses another team for an account that is in as many as the caller may put it in.
func (m Memberships) CheckRoom(by Caller) error {
	if len(m) >= maxTeams && !by.Administers() {
		return ErrTooManyTeams
	}
	return nil
}

// SetTeamRole adds the account to a team, or changes its role there.
func (a Account) SetTeamRole(by Caller, set TeamRoleSet) ([]Event, error) {
	current := a.Teams[set.TeamID]
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case current == set.Role:
		return nil, nil
	case current != "":
		return []Event{set}, nil
	case a.Deactivated():
		return nil, ErrAccountDeactivated
	}
	return []Event{set}, a.Teams.CheckRoom(by)
}

// LeaveTeam ends a membership, if there is one.
func (a Account) LeaveTeam(left TeamLeft) ([]Event, error) {
	switch {
	case !a.Exists():
		return nil, ErrAccountNotFound
	case a.Teams[left.TeamID] == "":
		return nil, nil
	}
	return []Event{left}, nil
}

// MayCreateTeam refuses a caller who cannot make a team, of which they would be the manager.
func (c Caller) MayCreateTeam() error {
	if c.Suspended {
		return ErrSuspended
	}
	return c.require(ScopeAdmin, RoleOwner)
}

// MayListTeams refuses a key that has no use for teams.
func (c Caller) MayListTeams() error {
	return c.requireScope(ScopeLinksRead, ScopeLinksWrite, ScopeStatsRead, ScopeAudit, ScopeAdmin)
}

// SeesEveryTeam reports whether the caller may read teams that they are not in.
func (c Caller) SeesEveryTeam() bool { return c.MayReadAccounts() == nil }

// MayReadTeam refuses a team that the caller cannot see, in the same words as one that does not exist.
func (c Caller) MayReadTeam(team TeamID) error {
	if err := c.MayListTeams(); err != nil {
		return err
	}
	if c.Teams[team] == "" && !c.SeesEveryTeam() {
		return ErrTeamNotFound
	}
	return nil
}

// MayManageTeam refuses a caller who cannot rename a team or choose its members.
func (c Caller) MayManageTeam(team TeamID) error {
	if err := c.MayCreateTeam(); err != nil || c.Administers() {
		return err
	}
	if err := c.MayReadTeam(team); err != nil {
		return err
	}
	return c.requireTeamRole(team, TeamManager)
}

// MayRemoveMember is MayManageTeam, except that anyone who is not suspended may leave.
func (c Caller) MayRemoveMember(team TeamID, member AccountID) error {
	if member == c.Account && !c.Suspended {
		return c.requireScope(ScopeAdmin)
	}
	return c.MayManageTeam(team)
}

func (c Caller) requireTeamRole(team TeamID, least TeamRole) error {
	if c.Teams[team].Includes(least) {
		return nil
	}
	return &Refusal{Kind: Forbidden, Cause: "team-role-missing", Message: "this needs the role " + string(least) +
		" in the team; one of its managers can give it"}
}
