package queries

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// nameWithID matches an owner as the CLI prints it, and as a refusal offers it: "Olive (4f2a9c)".
var nameWithID = regexp.MustCompile(`^.* \(([a-z0-9]+)\)$`)

// FindOwner gives the account or team that a person means by an ID, a name in any case, "Name (ID)" or "me".
// Only staff find more than themselves and their own teams. A refusal names the field.
func (s *Service) FindOwner(ctx context.Context, caller domain.Caller, field, text string) (domain.OwnerID, error) {
	found, err := s.ownersMeantBy(ctx, caller, text)
	if err != nil {
		return "", err
	}
	complaint := "is not the ID or the present name of any team of yours"
	if caller.FindsEveryOwner() {
		complaint = "is not the ID or the present name of any account or team"
	}
	id, err := onlyCandidate(field, candidatesOf(found), complaint)
	return domain.OwnerID(id), err
}

// FindTeam is FindOwner for a team.
func (s *Service) FindTeam(ctx context.Context, caller domain.Caller, field, text string) (domain.TeamID, error) {
	found, err := s.ownersMeantBy(ctx, caller, text)
	if err != nil {
		return "", err
	}
	teams := slices.DeleteFunc(found, func(owner domain.NamedOwner) bool { return !owner.ID.IsTeam() })
	id, err := onlyCandidate(field, candidatesOf(teams), "is not the ID or the present name of a team that you can see")
	return domain.TeamID(id), err
}

// FindAccount is FindOwner for an account. Whoever can add members to a team can find any.
func (s *Service) FindAccount(ctx context.Context, caller domain.Caller, field, text string) (domain.AccountID, error) {
	if text == "me" && caller.OnlyLink == "" {
		return caller.Account, nil
	}
	if err := caller.MayFindAccounts(); err != nil {
		return "", err
	}
	found, err := s.anyOwnersMeantBy(ctx, text)
	if err != nil {
		return "", err
	}
	accounts := candidatesOf(accountsAmong(found))
	id, err := onlyCandidate(field, accounts, "is not the ID or the present name of any account")
	return domain.AccountID(id), err
}

func accountsAmong(owners []domain.NamedOwner) []domain.NamedOwner {
	return slices.DeleteFunc(owners, func(owner domain.NamedOwner) bool { return owner.ID.IsTeam() })
}

func (s *Service) ownersMeantBy(ctx context.Context, caller domain.Caller, text string) ([]domain.NamedOwner, error) {
	id := idIn(text)
	switch {
	case caller.OnlyLink != "":
		return nil, domain.ErrManageKeyOnly
	case text == "me" || id == caller.Account.Owner():
		return []domain.NamedOwner{{ID: caller.Account.Owner()}}, nil
	case caller.Teams[domain.TeamID(id)] != "":
		return []domain.NamedOwner{{ID: id}}, nil
	case caller.FindsEveryOwner():
		return s.anyOwnersMeantBy(ctx, text)
	}
	teams, err := s.namedTeams(ctx, caller.Teams.Teams())
	own := []domain.NamedOwner{{ID: caller.Account.Owner(), Name: string(caller.Name)}}
	for _, team := range teams {
		own = append(own, domain.NamedOwner{ID: team.ID.Owner(), Name: string(team.Name)})
	}
	isOther := func(owner domain.NamedOwner) bool { return !strings.EqualFold(owner.Name, strings.TrimSpace(text)) }
	return slices.DeleteFunc(own, isOther), err
}

// idIn gives the ID that text is or ends with, if it is an ID at all.
func idIn(text string) domain.OwnerID {
	if strings.EqualFold(text, string(domain.AnonymousOwner)) {
		return domain.AnonymousOwner // Pages show it with a capital.
	}
	return domain.OwnerID(nameWithID.ReplaceAllString(strings.TrimSpace(text), "$1"))
}

// anyOwnersMeantBy gives the owner whose ID the text is, or else those whose name it is or whose ID it ends with.
func (s *Service) anyOwnersMeantBy(ctx context.Context, text string) ([]domain.NamedOwner, error) {
	var found []domain.NamedOwner
	if id, valid := domain.ParseOwnerID(string(idIn(text))); valid {
		name, err := s.OwnerName(ctx, id)
		if err != nil {
			return nil, err
		}
		if name != "" {
			found = append(found, domain.NamedOwner{ID: id, Name: name})
		}
	}
	// What cannot be a name is nobody's.
	name, _ := domain.ParseAccountName(text)
	if name == "" || (len(found) > 0 && !nameWithID.MatchString(string(name))) {
		return found, nil
	}
	named, err := s.config.Dashboard.OwnersNamed(ctx, string(name))
	return append(found, named...), err
}

func candidatesOf(owners []domain.NamedOwner) []candidate {
	candidates := make([]candidate, len(owners))
	for i, owner := range owners {
		candidates[i] = candidate{id: string(owner.ID), unambiguous: owner.String()}
	}
	return candidates
}

// OwnerName gives the present name of an account or a team, for a caller who has been shown one of its links.
func (s *Service) OwnerName(ctx context.Context, id domain.OwnerID) (string, error) {
	if team, isTeam := id.Team(); isTeam {
		found, err := s.namedTeam(ctx, team)
		return string(found.Name), err
	}
	if id == domain.AnonymousOwner {
		return string(domain.AnonymousCaller().Name), nil
	}
	account, err := eventstore.LoadAccount(ctx, s.config.Log, domain.AccountID(id))
	return string(account.Name), err
}
