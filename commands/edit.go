package commands

import (
	"context"
	"time"

	"linkledger/domain"
)

// EditLink changes the parts of a link that are not nil. A zero value clears its part.
type EditLink struct {
	URL       *string
	ExpiresAt *time.Time
	Title     *string
	Tags      *[]string
}

// Edit changes a link's destination, expiry, title or tags, all in one append.
func (s *Service) Edit(ctx context.Context, caller domain.Caller, change Change, input EditLink) (domain.Link, error) {
	return s.manage(ctx, caller, change, func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error) {
		var first firstError
		edit := domain.Edit{
			URL:    parseGiven(&first, s.config.Destinations.Parse, input.URL),
			Title:  parseGiven(&first, domain.ParseTitle, input.Title),
			Tags:   parseGiven(&first, domain.ParseTags, input.Tags),
			Reason: reason,
		}
		if first.err != nil {
			return nil, first.err
		}
		if input.ExpiresAt != nil {
			edit.ExpiresAt = new(domain.Instant(*input.ExpiresAt))
		}
		events, err := link.Edit(edit, now)
		if err == nil && edit.URL != nil && *edit.URL != link.URL {
			err = s.screen(ctx, *edit.URL)
		}
		return events, err
	})
}
