package domain

import (
	"slices"
	"strings"
)

// A Restriction is something that limited who could follow a link before its import, and that cannot be enforced here.
// A link that has one arrives disabled.
type Restriction string

// The restrictions. RestrictionAccess is any other condition, such as signing in or coming from certain addresses.
const (
	RestrictionVisitLimit Restriction = "visit-limit"
	RestrictionStart      Restriction = "future-start"
	RestrictionAccess     Restriction = "access-rule"
)

// ParseRestrictions checks the names of restrictions, and drops repeats.
func ParseRestrictions(names []string) ([]Restriction, error) {
	var restrictions []Restriction
	for _, name := range names {
		restriction := Restriction(name)
		if restriction.Description() == "" {
			return nil, InvalidValue("restrictions", "may hold only visit-limit, future-start and access-rule")
		}
		if !slices.Contains(restrictions, restriction) {
			restrictions = append(restrictions, restriction)
		}
	}
	return restrictions, nil
}

// Description names the restriction for people.
func (r Restriction) Description() string {
	switch r {
	case RestrictionVisitLimit:
		return "a visit limit"
	case RestrictionStart:
		return "a start date yet to come"
	case RestrictionAccess:
		return "a rule on who may visit"
	}
	return ""
}

// restrictedReason says why an imported link must not be open to everyone. It is empty if it may be.
func (i ImportedLink) restrictedReason() Reason {
	var had []string
	if i.Protected {
		had = append(had, "a password")
	}
	for _, restriction := range []Restriction{RestrictionVisitLimit, RestrictionStart, RestrictionAccess} {
		if slices.Contains(i.Restrictions, restriction) {
			had = append(had, restriction.Description())
		}
	}
	if len(had) == 0 {
		return ""
	}
	return Reason("it had " + strings.Join(had, " and ") + " before its import; switching it on opens it to everyone")
}
