package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// MendShortDomain repairs a short domain from the settings that it had at a time, and that the log has lost.
func (r Recovery) MendShortDomain(
	ctx context.Context, known domain.ShortDomain, knownAt time.Time,
) ([]domain.Remedy, error) {
	return repairAndList(ctx, r, eventstore.ShortDomainStream, knownAt, func(all domain.ShortDomains) domain.Repair {
		return all.Recover(known)
	})
}
