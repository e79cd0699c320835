package queries

import (
	"context"

	"linkledger/domain"
)

// A ShortDomain is one as a caller may see it.
type ShortDomain struct {
	// Its Accounts are nil unless the caller may read every account.
	domain.ShortDomain
	// Prefix is what its short URLs begin with.
	Prefix    string
	MayCreate bool
}

// ShortDomains lists the short domains, the default one first. With no limit, it gives them all.
// Their hosts are in every short URL, so any account may read them.
func (s *Service) ShortDomains(ctx context.Context, caller domain.Caller, paging Paging) (Page[ShortDomain], error) {
	ours, err := s.readShortDomains(ctx, caller)
	if err != nil {
		return Page[ShortDomain]{}, err
	}
	var list []ShortDomain
	for _, found := range ours.ShortDomains() {
		list = append(list, shortDomainFor(caller, ours, found))
	}
	return pageOf(list, paging)
}

// ShortDomain gives one short domain.
func (s *Service) ShortDomain(
	ctx context.Context, caller domain.Caller, name domain.ShortDomainName,
) (ShortDomain, error) {
	ours, err := s.readShortDomains(ctx, caller)
	if err != nil {
		return ShortDomain{}, err
	}
	found, exists := ours.Named(name)
	if !exists {
		return ShortDomain{}, domain.ErrShortDomainNotFound
	}
	return shortDomainFor(caller, ours, found), nil
}

func (s *Service) readShortDomains(ctx context.Context, caller domain.Caller) (domain.ShortURLs, error) {
	if caller.OnlyLink != "" {
		return domain.ShortURLs{}, domain.ErrManageKeyOnly
	}
	return s.config.ShortDomains.Latest(ctx)
}

func shortDomainFor(caller domain.Caller, ours domain.ShortURLs, found domain.ShortDomain) ShortDomain {
	shown := ShortDomain{ShortDomain: found, Prefix: ours.Prefix(found.Name), MayCreate: caller.CreatesOn(found)}
	shown.Accounts = nil
	if caller.MayReadAccounts() == nil {
		shown.Accounts = append([]domain.OwnerID{}, found.Accounts...)
	}
	return shown
}
