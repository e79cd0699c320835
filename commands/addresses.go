package commands

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
)

// addresses say where links may be, and where they may lead, with the short domains as they were at one moment.
type addresses struct {
	short        domain.ShortURLs
	destinations domain.DestinationPolicy
}

func (s *Service) addressesWith(domains domain.ShortDomains) addresses {
	return addresses{short: s.config.ShortURLs.With(domains), destinations: s.config.Destinations.With(domains)}
}

// recentAddresses may have short domains that were read up to CacheMaxAge ago.
func (s *Service) recentAddresses(ctx context.Context) (addresses, error) {
	domains, err := s.domains.load(ctx, s.store, eventstore.ShortDomainStream)
	return s.addressesWith(domains), err
}

// latestAddresses reads the short domains from the log.
func (s *Service) latestAddresses(ctx context.Context) (addresses, error) {
	domains, err := s.domains.fill(ctx, s.store, eventstore.ShortDomainStream)
	return s.addressesWith(domains), err
}
