package commands

import (
	"context"
	"math/rand/v2"
	"slices"

	"linkledger/domain"
	"linkledger/eventstore"
)

// placeAlias places a create that names its code.
func (s *Service) placeAlias(
	ctx context.Context, wanted domain.NewLink, reuse bool, admit func() error,
) (placement, error) {
	link, err := eventstore.LoadLink(ctx, s.store, wanted.Alias)
	switch {
	case err != nil:
		return placement{}, err
	case !link.Exists():
		return placement{code: wanted.Alias}, admit()
	case reuse && wanted.SatisfiedBy(link, s.config.Now()):
		return placement{existing: link}, nil
	}
	return placement{}, s.aliasTaken(ctx, wanted.Alias)
}

// aliasTaken refuses an alias, and suggests up to three that are free at this moment.
func (s *Service) aliasTaken(ctx context.Context, code domain.Code) error {
	alias := code.Path()
	// The first few tries are alias-2, alias-3 and so on. The rest have random numbers.
	const wanted, inOrder, tries = 3, 5, 10
	var free []domain.Path
	for n := 2; n < 2+tries && len(free) < wanted; n++ {
		variant := alias.Variant(n)
		if n >= 2+inOrder {
			variant = alias.Variant(100 + rand.N(9900)) //nolint:gosec // A suggestion needs no secrecy.
		}
		taken, err := s.isIssued(ctx, domain.NewCode(code.ShortDomain(), variant))
		if err != nil {
			break
		}
		if !taken && !variant.Reserved() && !slices.Contains(free, variant) {
			free = append(free, variant)
		}
	}
	return domain.AliasTaken(alias, free)
}
