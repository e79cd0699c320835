package wire

import "linkledger/domain"

// NameTeam is the body of POST /teams, and of PATCH /teams/{id}.
type NameTeam struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// SetMember is the body of PUT /teams/{id}/members/{accountId}.
type SetMember struct {
	Role   string `json:"role"`
	Reason string `json:"reason"`
}

// A Team is a team as the API shows it.
type Team struct {
	ID   domain.TeamID   `json:"id"`
	Name domain.TeamName `json:"name"`
	// Role is the caller's. It is null for someone who is not a member.
	Role *domain.TeamRole `json:"role"`
}

// NewTeam shows a team to someone who has a role in it, or none.
func NewTeam(team domain.Team, role domain.TeamRole) Team {
	return Team{ID: team.ID, Name: team.Name, Role: orNull(role)}
}

// A Member is an account in a team.
type Member struct {
	ID   domain.AccountID   `json:"id"`
	Name domain.AccountName `json:"name"`
	// Role is null once the account has been removed.
	Role        *domain.TeamRole `json:"role"`
	Deactivated bool             `json:"deactivated"`
}

// NewMember shows a member.
func NewMember(member domain.Member) Member {
	return Member{ID: member.Account, Name: member.Name, Role: orNull(member.Role), Deactivated: member.Deactivated}
}

// FoundOwner answers GET /owners.
type FoundOwner struct {
	ID domain.OwnerID `json:"id"`
}
