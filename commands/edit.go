package commands

import (
	"context"
	"time"

	"linkledger/domain"
	"linkledger/wire"
)

// Edit changes a link's destination, expiry, title or tags, all in one append.
func (s *Service) Edit(
	ctx context.Context, caller domain.Caller, change Change, input wire.LinkChanges,
) (domain.Link, error) {
	decide := func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error) {
		var faults fieldErrors
		edit := domain.Edit{
			URL:    parseGiven(&faults, s.config.Destinations.Parse, input.URL),
			Title:  parseGiven(&faults, domain.ParseTitle, input.Title),
			Tags:   parseGiven(&faults, domain.ParseTags, input.Tags),
			Reason: reason,
		}
		if faults.err != nil {
			return nil, faults.err
		}
		if input.ExpiresAt.Given {
			edit.ExpiresAt = new(domain.Instant(input.ExpiresAt.Value))
		}
		events, err := link.Edit(edit, now)
		retargets := edit.URL != nil && *edit.URL != link.URL
		if err != nil || !retargets {
			return events, err
		}
		return events, s.screen(ctx, caller.Account, *edit.URL)
	}
	return s.changeAsOwner(ctx, caller, change, decide)
}
