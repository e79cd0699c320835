package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// ResumeDeliveries lets webhooks and mail go on after a restore.
func (s *Service) ResumeDeliveries(ctx context.Context, caller domain.Caller, reasonText string) error {
	op, reason, err := permit(caller, domain.Caller.MayAdminister, reasonText)
	if err != nil {
		return err
	}
	_, err = changeStream(ctx, s, op, eventstore.DeliveryStream, func(d domain.Deliveries) ([]domain.Event, error) {
		return d.Resume(reason), nil
	})
	return err
}
