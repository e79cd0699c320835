package commands

import (
	"context"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/wire"
)

// bulkConcurrency is enough for the items of one request to share commits.
const bulkConcurrency = 64

// A BulkResult is the outcome of one item of a bulk create.
type BulkResult struct {
	Created
	Err error
}

// CreateMany creates each link on its own: one that fails does not stop the rest. Items run
// side by side, except that one which could affect a later one's outcome finishes first.
func (s *Service) CreateMany(
	ctx context.Context, caller domain.Caller, inputs []wire.CreateLink,
) ([]BulkResult, error) {
	if err := caller.MayCreate(); err != nil {
		return nil, err
	}
	if err := checkBulkPasswords(inputs); err != nil {
		return nil, err
	}
	ctx = s.withLookUp(ctx, caller.Account, s.validDestinations(inputs))
	results := make([]BulkResult, len(inputs))
	done := make([]chan struct{}, len(inputs))
	var workers errgroup.Group
	workers.SetLimit(bulkConcurrency)
	for i, input := range inputs {
		done[i] = make(chan struct{})
		workers.Go(func() error {
			defer close(done[i])
			for j, earlier := range inputs[:i] {
				if dependsOn(input, earlier) {
					<-done[j]
				}
			}
			results[i].Created, results[i].Err = s.Create(ctx, caller, input)
			return nil
		})
	}
	return results, workers.Wait()
}

// checkBulkPasswords refuses a request whose passwords could not all be hashed before it timed out.
func checkBulkPasswords(inputs []wire.CreateLink) error {
	const limit = 25
	withPassword := 0
	for _, input := range inputs {
		if input.Password != "" {
			withPassword++
		}
	}
	if withPassword > limit {
		return domain.InvalidValue("links", fmt.Sprintf("may hold %d with a password, not %d", limit, withPassword))
	}
	return nil
}

func (s *Service) validDestinations(inputs []wire.CreateLink) (destinations []domain.Destination) {
	check := destinationParser(s.config.Destinations.Parse)
	for _, input := range inputs {
		url, urlErr := check(input.URL)
		behaviour, behaviourErr := check.parseBehaviour(input.Behaviour)
		if urlErr == nil && behaviourErr == nil {
			leads := domain.NewLink{URL: url, Behaviour: behaviour}.Leads()
			destinations = append(destinations, domain.URLsOf(leads)...)
		}
	}
	return destinations
}

func dependsOn(later, earlier wire.CreateLink) bool {
	sameAlias := later.Alias != "" && strings.EqualFold(later.Alias, earlier.Alias)
	sameKey := later.IdempotencyKey != "" && later.IdempotencyKey == earlier.IdempotencyKey
	mayReuse := later.ReuseExisting && strings.TrimSpace(later.URL) == strings.TrimSpace(earlier.URL)
	return sameAlias || sameKey || mayReuse
}
