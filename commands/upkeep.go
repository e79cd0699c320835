package commands

import (
	"context"
	"time"

	"linkledger/domain"
)

// ExpireOrPurge records a link's passed expiry, and purges it if it has outlived its retention.
// The log decides what is due, so it is safe on any link, from any number of workers.
func (s *Service) ExpireOrPurge(ctx context.Context, code domain.Code) (domain.Link, error) {
	decide := func(link domain.Link, now time.Time) []domain.Event {
		return append(link.RecordExpiry(now), link.PurgeIfDue(s.config.Retention, now)...)
	}
	return s.changeAsJob(ctx, newOperation(domain.JobPurge.Actor()), code, decide)
}
