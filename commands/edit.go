package commands

import (
	"context"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// Edit changes the parts of a link that are given, all in one append.
func (s *Service) Edit(
	ctx context.Context, caller domain.Caller, change Change, input wire.LinkChanges,
) (domain.Link, error) {
	// This is done once however often the edit is decided, since it may hash a password, and only for a caller who has
	// been authorised.
	parseOnce := sync.OnceValues(func() (domain.Edit, error) { return s.parseEdit(ctx, caller, input) })
	decide := func(link domain.Link, reason domain.Reason, now time.Time) ([]domain.Event, error) {
		edit, err := parseOnce()
		if err == nil && edit.MaxVisits != nil {
			edit.LastVisits, err = eventstore.LoadLastVisits(ctx, s.store, link.Code)
		}
		if err != nil {
			return nil, err
		}
		edit.Reason = reason
		events, err := link.Edit(edit, now)
		if err != nil {
			return nil, err
		}
		return events, s.screenLeads(ctx, caller.Account, link.NewLeads(edit))
	}
	return s.changeAsOwner(ctx, caller, change, decide)
}

func (s *Service) parseEdit(ctx context.Context, caller domain.Caller, input wire.LinkChanges) (domain.Edit, error) {
	ours, err := s.recentAddresses(ctx)
	if err != nil {
		return domain.Edit{}, err
	}
	check := destinationParser(ours.destinations.Parse)
	var faults fieldErrors
	edit := domain.Edit{
		URL:          parseGiven(&faults, check, input.URL),
		Title:        parseGiven(&faults, domain.ParseTitle, input.Title),
		Tags:         parseGiven(&faults, domain.ParseTags, input.Tags),
		ExternalID:   parseGiven(&faults, domain.ParseExternalID, input.ExternalID),
		MaxVisits:    parseGiven(&faults, domain.ParseVisitLimit, input.MaxVisits),
		FallbackURL:  parseGiven(&faults, check.parseFallback, input.FallbackURL),
		Targets:      parseGiven(&faults, check.parseTargets, input.Targets),
		ForwardQuery: ifGiven(input.ForwardQuery),
	}
	if input.ExpiresAt.Given {
		edit.ExpiresAt = new(domain.Instant(input.ExpiresAt.Value))
	}
	if input.StartsAt.Given {
		edit.StartsAt = new(domain.Instant(input.StartsAt.Value))
	}
	var password domain.Password
	if input.Password.Value != nil {
		password = parse(&faults, domain.ParsePassword, *input.Password.Value)
	}
	if faults.err != nil || !input.Password.Given {
		return edit, faults.err
	}
	edit.Password = new(domain.PasswordHash)
	if password != "" {
		*edit.Password, err = s.passwords.hash(ctx, caller.Account, password)
	}
	return edit, err
}
