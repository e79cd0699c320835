package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// A draft is a link that has passed every check, and whose password has not been hashed yet.
type draft struct {
	domain.NewLink
	password domain.Password
}

// parseNewLink checks all that a create asks for, and screens its destinations.
func (s *Service) parseNewLink(ctx context.Context, caller domain.Caller, input wire.CreateLink) (draft, error) {
	owner, err := s.ownerOfNew(ctx, caller, input.Owner)
	if err != nil {
		return draft{}, err
	}
	ours, place, err := s.shortDomainOfNew(ctx, caller, owner, input)
	if err != nil {
		return draft{}, err
	}
	var faults fieldErrors
	wanted := draft{NewLink: domain.NewLink{
		Owner:       owner,
		By:          caller.Account,
		ShortDomain: place.Name,
		URL:         parse(&faults, ours.destinations.Parse, input.URL),
		Title:       parse(&faults, domain.ParseTitle, input.Title),
		Tags:        parse(&faults, domain.ParseTags, input.Tags),
		ExternalID:  parse(&faults, domain.ParseExternalID, input.ExternalID),
		Reason:      parse(&faults, domain.ParseReason, input.Reason),
		Behaviour:   parse(&faults, destinationParser(ours.destinations.Parse).parseBehaviour, input.Behaviour),
		Permanent:   input.Permanent,
		ExpiresAt:   input.ExpiresAt,
	}}
	if input.Password != "" {
		wanted.password = parse(&faults, domain.ParsePassword, input.Password)
		wanted.HasPassword = true
	}
	var alias domain.Path
	if input.Alias != "" {
		alias = parse(&faults, place.ParseAlias, input.Alias)
	}
	faults.keep(wanted.Check(s.config.Now()))
	if faults.err != nil {
		return wanted, faults.err
	}
	if alias != "" {
		// Where case is ignored, an alias goes to the code that a visit to it would reach.
		wanted.Alias, err = eventstore.FindSought(ctx, s.store, place.Seek(alias))
		if err != nil {
			return wanted, err
		}
	}
	return wanted, s.screenLeads(ctx, caller.Account, wanted.Leads())
}

// shortDomainOfNew finds the short domain of a new link, and checks that the caller may use it. It reads the log before
// it refuses, so that a change which an admin has just made through another process counts at once.
func (s *Service) shortDomainOfNew(
	ctx context.Context, caller domain.Caller, owner domain.OwnerID, input wire.CreateLink,
) (addresses, domain.ShortDomain, error) {
	find := func(load func(context.Context) (addresses, error)) (addresses, domain.ShortDomain, error) {
		ours, err := load(ctx)
		if err != nil {
			return ours, domain.ShortDomain{}, err
		}
		place, err := ours.short.Find(input.ShortDomain)
		if err != nil {
			return ours, place, err
		}
		return ours, place, caller.MayCreateOn(place, owner)
	}
	ours, place, err := find(s.recentAddresses)
	mayRefuseAlias := !place.WideAliases && !domain.Path(input.Alias).IsPlain()
	if err != nil || mayRefuseAlias {
		return find(s.latestAddresses)
	}
	return ours, place, nil
}
