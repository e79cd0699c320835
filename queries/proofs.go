package queries

import (
	"context"

	"linkledger/audit"
	"linkledger/domain"
)

// Checkpoint gives a signed note that covers everything written before the call.
func (s *Service) Checkpoint(ctx context.Context, caller domain.Caller) (string, error) {
	err := caller.MayAudit()
	switch {
	case err == nil:
		return s.config.Prover.Checkpoint(ctx)
	case s.config.PublicAudit:
		return s.publicSigner.checkpoint(ctx)
	}
	return "", err
}

// Consistency proves that the log's first to events begin with its first from events. Any account may ask, since an
// owner needs it to check evidence against a checkpoint.
func (s *Service) Consistency(
	ctx context.Context, caller domain.Caller, from, to int64,
) (audit.ConsistencyProof, error) {
	done, err := s.paceStranger(ctx, caller)
	if err != nil {
		return audit.ConsistencyProof{}, err
	}
	defer done()
	return s.config.Prover.Consistency(ctx, from, to)
}

// Restarts gives the log's restores and recoveries, with proofs of those among its first size events.
// Any account may ask, but only auditors are told the reason for a recovery.
func (s *Service) Restarts(ctx context.Context, caller domain.Caller, size int64) (audit.RestartList, error) {
	done, err := s.paceStranger(ctx, caller)
	if err != nil {
		return audit.RestartList{}, err
	}
	defer done()
	return s.config.Prover.Restarts(ctx, size, caller.MayAudit() == nil)
}

// AuditIsPublic reports whether the key, checkpoints, consistency proofs and restarts need no account.
func (s *Service) AuditIsPublic() bool { return s.config.PublicAudit }

// Evidence gives a link's events, as the caller may see them, with the proofs that they are in a signed checkpoint.
func (s *Service) Evidence(ctx context.Context, caller domain.Caller, code domain.Code) (*audit.EvidenceFile, error) {
	if _, err := s.Link(ctx, caller, code); err != nil {
		return nil, err
	}
	visibilityOf := func(link domain.Link) audit.Visibility { return s.viewer(caller).linkVisibility(ctx, link) }
	return s.config.Prover.Evidence(ctx, code, visibilityOf)
}
