package queries

import (
	"context"
	"fmt"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxManagersNamed bounds how many of a team's managers a question names.
const maxManagersNamed = 5

// FindHeir is FindOwner for whoever is to be given links. An admin picks among all teams, and any owner can make one of
// a likely name. So unless the admin made the team or gave its ID, it is refused with the names of its managers. The
// refusal comes with the team, whose String confirms it.
func (s *Service) FindHeir(ctx context.Context, caller domain.Caller, field, text string) (domain.NamedOwner, error) {
	id, err := s.FindOwner(ctx, caller, field, text)
	heir := domain.NamedOwner{ID: id}
	team, isTeam := id.Team()
	if err != nil || !isTeam || !caller.Administers() || idIn(text) == id {
		return heir, err
	}
	first, _, err := eventstore.ReadFirst(ctx, s.config.Log, eventstore.TeamStream(team))
	if err != nil {
		return heir, err
	}
	created, err := eventstore.DecodeEnvelope(first)
	if err != nil || created.Actor.ID == string(caller.Account) {
		return heir, err
	}
	managers, err := s.managersInWords(ctx, team)
	if err != nil {
		return heir, err
	}
	heir.Name = strings.TrimSpace(text)
	question := fmt.Sprintf("is a team managed by %s. Any owner can make a team of any name, so confirm it as %s",
		managers, heir)
	return heir, domain.InvalidValue(field, question)
}

func (s *Service) managersInWords(ctx context.Context, team domain.TeamID) (string, error) {
	ids, err := s.config.Dashboard.Managers(ctx, team)
	if err != nil || len(ids) == 0 {
		return "nobody", err
	}
	var names []string
	for _, id := range ids[:min(len(ids), maxManagersNamed)] {
		name, err := s.OwnerName(ctx, id.Owner())
		if err != nil {
			return "", err
		}
		names = append(names, name)
	}
	if more := len(ids) - len(names); more > 0 {
		names = append(names, fmt.Sprint(more, " more"))
	}
	return strings.Join(names, ", "), nil
}
