package queries

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"linkledger/domain"
	"linkledger/eventstore"
)

// maxCandidates bounds how many of the accounts that share a name are listed in the refusal.
const maxCandidates = 20

// nameWithID matches an account as the CLI prints it, and as a refusal offers it: "Olive (4f2a9c)".
var nameWithID = regexp.MustCompile(`^.* \(([a-z0-9]+)\)$`)

// A candidate is an account or a job that a name can mean.
type candidate struct {
	id string
	// unambiguous is a way to write it that means nothing else.
	unambiguous string
}

// resolveActor gives the ID of the account or job that a person means. It accepts each form that the log is shown in.
func (s *Service) resolveActor(ctx context.Context, text string) (string, error) {
	var jobs []candidate
	for _, job := range domain.Jobs() {
		name := string(job)
		switch strings.ToLower(text) {
		case job.QualifiedName():
			return name, nil
		case name, name + " job", "the " + name + " job":
			jobs = append(jobs, candidate{id: name, unambiguous: job.QualifiedName()})
		}
	}
	accounts, err := s.accountsMeantBy(ctx, text)
	// A job can be searched for while the dashboard, which knows the accounts' names, is unavailable.
	if err != nil && len(jobs) == 0 {
		return "", err
	}
	unknown := fmt.Sprintf("is not the ID or the present name of any account, nor one of the jobs %v", domain.Jobs())
	return onlyCandidate("actor", append(jobs, accounts...), unknown)
}

// resolveAccount gives the account that a person means by an ID or a name, in the named field.
func (s *Service) resolveAccount(ctx context.Context, field, text string) (domain.AccountID, error) {
	accounts, err := s.accountsMeantBy(ctx, text)
	if err != nil {
		return "", err
	}
	id, err := onlyCandidate(field, accounts, "is not the ID or the present name of any account")
	return domain.AccountID(id), err
}

// accountsMeantBy gives the account whose ID the text is or ends with, or else those that have it as their name.
func (s *Service) accountsMeantBy(ctx context.Context, text string) ([]candidate, error) {
	if id, valid := domain.ParseAccountID(nameWithID.ReplaceAllString(text, "$1")); valid {
		_, exists, err := eventstore.ReadFirst(ctx, s.config.Log, eventstore.AccountStream(id))
		if err != nil {
			return nil, err
		}
		if exists {
			return []candidate{{id: string(id), unambiguous: string(id)}}, nil
		}
	}
	accounts, err := s.config.Dashboard.AccountsNamed(ctx, text)
	candidates := make([]candidate, len(accounts))
	for i, account := range accounts {
		candidates[i] = candidate{id: string(account.ID), unambiguous: fmt.Sprintf("%s (%s)", account.Name, account.ID)}
	}
	return candidates, err
}

// onlyCandidate gives the ID of the one candidate, and otherwise refuses the field.
func onlyCandidate(field string, candidates []candidate, complaintIfNone string) (string, error) {
	if len(candidates) == 0 {
		return "", domain.InvalidValue(field, complaintIfNone)
	}
	if len(candidates) == 1 {
		return candidates[0].id, nil
	}
	var choices []string
	for _, choice := range candidates[:min(len(candidates), maxCandidates)] {
		choices = append(choices, choice.unambiguous)
	}
	if more := len(candidates) - len(choices); more > 0 {
		choices = append(choices, fmt.Sprintf("or the ID of one of %d more", more))
	}
	complaint := "is a name that several share; give one of these: " + strings.Join(choices, "; ")
	return "", domain.InvalidValue(field, complaint)
}
