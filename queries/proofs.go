package queries

import (
	"context"

	"linkledger/audit"
	"linkledger/domain"
)

// Checkpoint gives a signed note that covers everything written before the call.
func (s *Service) Checkpoint(ctx context.Context, caller domain.Caller) (string, error) {
	if err := caller.MayAudit(); err != nil {
		return "", err
	}
	return s.config.Prover.Checkpoint(ctx)
}

// Evidence gives a link's events, as the caller may see them, with the proofs that they are in a signed checkpoint.
func (s *Service) Evidence(ctx context.Context, caller domain.Caller, code domain.Code) (*audit.EvidenceFile, error) {
	if _, err := s.Link(ctx, caller, code); err != nil {
		return nil, err
	}
	visibilityOf := func(link domain.Link) audit.Visibility { return linkVisibility(caller, link) }
	return s.config.Prover.Evidence(ctx, code, visibilityOf)
}
