package console

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"linkledger/domain"
)

// teamChoices gives the teams in which the caller has at least a role, by name. Teams that share a name get their IDs
// too, since anyone can add the caller to a team that is named like another.
func (s *server) teamChoices(ctx context.Context, r *request, least domain.TeamRole) []option {
	// A page that needs nothing else from the log must not fail with it, so a team is then known by its ID.
	teams, _ := s.Queries.OwnTeams(ctx, r.caller, least)
	named := map[string]int{}
	for _, team := range teams {
		named[strings.ToLower(string(team.Name))]++
	}
	choices := make([]option, len(teams))
	for i, team := range teams {
		choices[i] = option{Value: string(team.ID), Label: string(team.Name)}
		if team.Name == "" || named[strings.ToLower(string(team.Name))] > 1 {
			choices[i].Label = domain.NamedOwner{ID: team.ID.Owner(), Name: string(team.Name)}.String()
		}
	}
	slices.SortFunc(choices, func(a, b option) int {
		return strings.Compare(strings.ToLower(a.Label), strings.ToLower(b.Label))
	})
	return choices
}

// ownerName gives an owner's name, or its ID if that cannot be read.
func (s *server) ownerName(ctx context.Context, id domain.OwnerID) string {
	if id == "" {
		return ""
	}
	name, _ := s.Queries.OwnerName(ctx, id)
	return cmp.Or(name, string(id))
}

// typedHeir gives the ID of the account or team to which a field of the form gives links. It is empty if the field is.
// If the choice must be confirmed, the field is filled in so that sending the form again does that.
func (s *server) typedHeir(ctx context.Context, r *request, field string) (domain.OwnerID, error) {
	if r.form.get(field) == "" {
		return "", nil
	}
	heir, err := s.Queries.FindHeir(ctx, r.caller, field, r.form.get(field))
	if err != nil && heir.Name != "" {
		r.form.values.Set(field, heir.String())
	}
	return heir.ID, err
}
