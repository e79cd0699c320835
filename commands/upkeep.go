package commands

import (
	"context"
	"time"

	"linkledger/domain"
)

// Tend records a link's passed expiry, and purges it if it has outlived its retention.
// The log decides what is due, so it is safe on any link, from any number of workers.
func (s *Service) Tend(ctx context.Context, code domain.Code) (domain.Link, error) {
	anyLink := func(domain.Link) error { return nil }
	return s.changeLink(ctx, domain.JobPurge.Actor(), Change{Code: code}, anyLink,
		func(link domain.Link, _ domain.Reason, now time.Time) ([]domain.Event, error) {
			return append(link.RecordExpiry(now), link.PurgeIfDue(s.config.Retention, now)...), nil
		})
}
