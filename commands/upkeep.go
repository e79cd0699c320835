package commands

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore/erasure"
)

// ExpireOrPurge records a link's passed expiry, and purges it if it has outlived its retention and has no open report
// or hold. The log decides what is due, so it is safe on any link, from any number of workers.
func (s *Service) ExpireOrPurge(ctx context.Context, code domain.Code) (domain.Link, error) {
	decide := func(link domain.Link, _ domain.Reason, now time.Time) ([]domain.Event, error) {
		expiry, purge := link.RecordExpiry(now), link.PurgeIfDue(s.config.Retention, now)
		if len(purge) == 0 {
			return expiry, nil
		}
		if err := erasure.CheckErasable(ctx, s.store, link); errors.Is(err, domain.ErrLinkHeld) {
			return expiry, nil
		} else if err != nil {
			return nil, err
		}
		if open, err := s.findOpenNow(ctx, code); err != nil || len(open.ids) > 0 || open.mayLackNewest {
			return expiry, err
		}
		return append(expiry, purge...), nil
	}
	changed, err := s.changeUrgently(ctx, newOperation(domain.JobPurge.Actor()), Change{Code: code}, nil, decide)
	return changed.current, err
}
