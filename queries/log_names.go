package queries

import (
	"context"
	"fmt"
	"strings"

	"linkledger/domain"
)

// maxCandidates bounds how many of the accounts that share a name are listed in the refusal.
const maxCandidates = 20

// A candidate is an account, a team or a job that a name can mean.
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
	accounts, err := s.anyOwnersMeantBy(ctx, text)
	// A job can be searched for while the dashboard, which knows the accounts' names, is unavailable.
	if err != nil && len(jobs) == 0 {
		return "", err
	}
	unknown := fmt.Sprintf("is not the ID or the present name of any account, nor one of the jobs %v", domain.Jobs())
	return onlyCandidate("actor", append(jobs, candidatesOf(accountsAmong(accounts))...), unknown)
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
