package domain

import "slices"

// A Role is a set of things that an account may do.
type Role string

// The roles.
const (
	RoleOwner    Role = "owner"    // makes links and manages its own
	RoleReviewer Role = "reviewer" // reads, blocks and unblocks any link
	RoleAuditor  Role = "auditor"  // reads everything and changes nothing
	RoleAnalyst  Role = "analyst"  // reads all statistics
	RoleAdmin    Role = "admin"    // all of these, on any link, and accounts
)

// Roles gives every role.
func Roles() []Role { return []Role{RoleOwner, RoleReviewer, RoleAuditor, RoleAnalyst, RoleAdmin} }

// ParseRoles checks a list of roles, and returns it sorted and without repeats.
func ParseRoles(texts []string) ([]Role, error) {
	if len(texts) == 0 {
		return nil, invalid("required", "roles", "must name at least one role")
	}
	roles := make([]Role, len(texts))
	for i, text := range texts {
		roles[i] = Role(text)
		if !slices.Contains(Roles(), roles[i]) {
			return nil, InvalidValue("roles", "may hold only owner, reviewer, auditor, analyst and admin")
		}
	}
	slices.Sort(roles)
	return slices.Compact(roles), nil
}
