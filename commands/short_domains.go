package commands

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/wire"
)

// AddShortDomain registers a short domain. From then on its hosts reach only its own links.
func (s *Service) AddShortDomain(
	ctx context.Context, caller domain.Caller, input wire.AddShortDomain,
) (domain.ShortDomain, error) {
	name, nameErr := domain.ParseShortDomainName(input.Name)
	add := func(ours domain.ShortURLs, edit domain.ShortDomainEdit) ([]domain.Event, error) {
		if nameErr != nil {
			return nil, nameErr
		}
		return ours.AddShortDomain(name, edit)
	}
	return s.changeShortDomain(ctx, caller, name, input.EditShortDomain, add)
}

// EditShortDomain changes the settings of a short domain that are given.
func (s *Service) EditShortDomain(
	ctx context.Context, caller domain.Caller, name domain.ShortDomainName, input wire.EditShortDomain,
) (domain.ShortDomain, error) {
	change := func(ours domain.ShortURLs, edit domain.ShortDomainEdit) ([]domain.Event, error) {
		events, err := ours.ChangeShortDomain(name, edit)
		if err != nil || len(events) == 0 {
			return nil, err
		}
		before, _ := ours.Named(name)
		return events, shownOf(ctx).CheckShortDomain(before)
	}
	return s.changeShortDomain(ctx, caller, name, input, change)
}

func (s *Service) changeShortDomain(
	ctx context.Context, caller domain.Caller, name domain.ShortDomainName, input wire.EditShortDomain,
	decide func(domain.ShortURLs, domain.ShortDomainEdit) ([]domain.Event, error),
) (domain.ShortDomain, error) {
	op, reason, err := permit(caller, domain.Caller.MayAdminister, input.Reason)
	if err != nil {
		return domain.ShortDomain{}, err
	}
	change := func(domains domain.ShortDomains) ([]domain.Event, error) {
		edit, err := s.parseShortDomainEdit(ctx, domains, input)
		if err != nil {
			return nil, err
		}
		edit.Reason = reason
		return decide(s.config.ShortURLs.With(domains), edit)
	}
	domains, err := changeStream(ctx, s, op, eventstore.ShortDomainStream, change)
	changed, _ := s.config.ShortURLs.With(domains).Named(name)
	return changed, err
}

func (s *Service) parseShortDomainEdit(
	ctx context.Context, domains domain.ShortDomains, input wire.EditShortDomain,
) (domain.ShortDomainEdit, error) {
	parseOwners := func(texts []string) ([]domain.OwnerID, error) { return s.parseListedOwners(ctx, texts) }
	var faults fieldErrors
	edit := domain.ShortDomainEdit{
		Hosts:       parseGiven(&faults, s.config.ShortURLs.ParseHosts, input.Hosts),
		IgnoreCase:  ifGiven(input.IgnoreCase),
		WideAliases: ifGiven(input.WideAliases),
		Accounts:    parseGiven(&faults, parseOwners, input.Accounts),
	}
	if edit.Hosts != nil {
		// The root must not lead back to a host that this same request registers.
		domains.List = append([]domain.ShortDomain{{Hosts: *edit.Hosts}}, domains.List...)
	}
	check := destinationParser(s.config.Destinations.With(domains).Parse)
	parseRoot := func(text string) (domain.Destination, error) { return check.parseOptional("rootRedirect", text) }
	edit.RootRedirect = parseGiven(&faults, parseRoot, input.RootRedirect)
	return edit, faults.err
}

// parseListedOwners checks the IDs of those who may use a short domain. A mistyped one would shut its owner out.
func (s *Service) parseListedOwners(ctx context.Context, texts []string) ([]domain.OwnerID, error) {
	if len(texts) > domain.MaxShortDomainAccounts {
		complaint := fmt.Sprintf("has %d entries; the limit is %d", len(texts), domain.MaxShortDomainAccounts)
		return nil, domain.InvalidValue("accounts", complaint)
	}
	var owners []domain.OwnerID
	for _, text := range texts {
		owner, exists := domain.ParseOwnerID(text)
		if exists && owner != domain.AnonymousOwner {
			var err error
			_, exists, err = s.store.ReadLast(ctx, eventstore.OwnerStream(owner))
			if err != nil {
				return nil, err
			}
		}
		if !exists {
			complaint := fmt.Sprintf("must hold IDs of accounts and teams, and %.100q is not one", text)
			return nil, domain.InvalidValue("accounts", complaint)
		}
		owners = append(owners, owner)
	}
	return owners, nil
}
