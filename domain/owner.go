package domain

import (
	"regexp"
	"strings"
)

// An OwnerID names whoever a link belongs to: an account, a team, or AnonymousOwner. No two of them share an ID.
type OwnerID string

// ParseOwnerID reads the ID of an owner that may exist.
func ParseOwnerID(text string) (OwnerID, bool) {
	return OwnerID(text), accountIDPattern.MatchString(text)
}

// Owner names the account as an owner of links.
func (id AccountID) Owner() OwnerID { return OwnerID(id) }

// Owner names the team as an owner of links.
func (id TeamID) Owner() OwnerID { return OwnerID(id) }

// Team gives the team, if the owner is one.
func (id OwnerID) Team() (TeamID, bool) {
	suffix, marked := strings.CutPrefix(string(id), teamIDPrefix)
	return TeamID(id), marked && randomIDPattern.MatchString(suffix)
}

// IsTeam reports whether the owner is a team.
func (id OwnerID) IsTeam() bool {
	_, isTeam := id.Team()
	return isTeam
}

// Account gives the account, if the owner is one.
func (id OwnerID) Account() (AccountID, bool) {
	return AccountID(id), id != "" && id != AnonymousOwner && !id.IsTeam()
}

// A NamedOwner is an account or a team, as a person picks it.
type NamedOwner struct {
	ID   OwnerID `json:"id"`
	Name string  `json:"name"`
}

// String is a way to write the owner that means no other.
func (o NamedOwner) String() string { return o.Name + " (" + string(o.ID) + ")" }

// IsPlainlyID reports whether text has the form of an ID that we give out, and so need not be looked up as a name.
func IsPlainlyID(text string) bool {
	id := OwnerID(text)
	return id == AdminAccount.Owner() || id == AnonymousOwner || id.IsTeam() || accountHexPattern.MatchString(text)
}

// accountHexPattern matches the ID of an account that an admin made, or that a single sign-on did.
var accountHexPattern = regexp.MustCompile(`^([0-9a-f]{16}|[0-9a-f]{20})$`)

// FindsEveryOwner reports whether the caller's work has them pick among all accounts and teams.
func (c Caller) FindsEveryOwner() bool { return c.Has(RoleReviewer, RoleAuditor, RoleAnalyst) }

// MayFindAccounts refuses a caller who has no use for the ID behind another account's name. Whoever can make a team
// has one: to add members.
func (c Caller) MayFindAccounts() error {
	if c.FindsEveryOwner() {
		return nil
	}
	return c.MayCreateTeam()
}
