package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// AcknowledgeBreak records an admin's word that the log does not extend a checkpoint. The key is checked against the
// log, uncached.
func (s *Service) AcknowledgeBreak(ctx context.Context, adminKey domain.APIKey, checkpoint, reasonText string) error {
	caller, err := s.authenticateFromLog(ctx, adminKey)
	if err != nil {
		return err
	}
	op, reason, err := permit(caller, domain.RoleAdmin, reasonText)
	if err == nil {
		_, err = changeStream(
			ctx,
			s,
			op,
			eventstore.AuditStream,
			func(b domain.Breaks) ([]domain.Event, error) { return b.Acknowledge(checkpoint, reason) },
		)
	}
	return err
}
