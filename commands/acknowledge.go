package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// AcknowledgeBreak records that an admin knows that the log no longer matches a signed checkpoint.
func (s *Service) AcknowledgeBreak(ctx context.Context, adminKey domain.APIKey, checkpoint, reasonText string) error {
	caller, reason, err := s.permitKey(ctx, adminKey, domain.Caller.MayAdminister, reasonText)
	if err != nil {
		return err
	}
	acknowledge := func(breaks domain.Breaks) ([]domain.Event, error) { return breaks.Acknowledge(checkpoint, reason) }
	_, err = changeStream(ctx, s, newOperation(caller.Actor()), eventstore.AuditStream, acknowledge)
	return err
}
