package queries

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/eventstore"
)

// A Visit is what any visitor learns of a link. Its URL is empty if a password or a limit guards it.
type Visit struct {
	domain.Visit
	Permanent bool
}

// Visit says how a visitor whom no target fits would be answered, for checking an import. It reads the log, since this
// process may not be one that redirects, and counts no click.
func (s *Service) Visit(ctx context.Context, code domain.Code) (Visit, error) {
	link, err := eventstore.LoadLink(ctx, s.config.Log, code)
	if err != nil {
		return Visit{}, err
	}
	if !link.Exists() {
		return Visit{}, domain.ErrLinkNotFound
	}
	route := link.Route()
	visit := Visit{Visit: route.Visit(time.Now(), domain.Visitor{}), Permanent: link.Permanent}
	if visit.IsGuarded() {
		visit.URL = ""
	}
	return visit, nil
}

// VisitsTaken counts the visits that have been used, for each of the links that has a limit and that the caller may
// read.
func (s *Service) VisitsTaken(
	ctx context.Context, caller domain.Caller, links ...domain.Link,
) (map[domain.Code]int, error) {
	const readsAtOnce = 8
	taken := map[domain.Code]int{}
	var mu sync.Mutex
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(readsAtOnce)
	for _, link := range links {
		if link.MaxVisits == 0 || caller.MayRead(link) != nil {
			continue
		}
		reading.Go(func() error {
			last, err := eventstore.LoadLastVisits(ctx, s.config.Log, link.Code)
			mu.Lock()
			defer mu.Unlock()
			taken[link.Code] = link.VisitsUsed(last)
			return err
		})
	}
	return taken, reading.Wait()
}
