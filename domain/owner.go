package domain

import "strings"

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
	ID   OwnerID
	Name string
}

// String is a way to write the owner that means no other.
func (o NamedOwner) String() string { return o.Name + " (" + string(o.ID) + ")" }
