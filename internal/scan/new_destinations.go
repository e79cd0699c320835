package scan

import (
	"context"
	"slices"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/scan/safebrowsing"
)

// backlogPause is how long the backlog rests when it is empty or has no quota left.
const backlogPause = 10 * time.Second

// AskSafeBrowsing checks each new destination. Those of an account that has used its allowance go to the backlog, so
// that they hold up nobody else's. While the service cannot be asked it fails, and so is given the same records again.
func (s *Scanner) AskSafeBrowsing(ctx context.Context, records []eventstore.Record) error {
	for _, sent := range batchesByActor(records) {
		if err := s.checkOrDefer(ctx, sent); err != nil {
			return err
		}
	}
	return nil
}

// batchesByActor divides new destinations into batches, and groups each by who sent them. A job, such as a recovery,
// counts as an account.
func batchesByActor(records []eventstore.Record) []map[domain.AccountID][]domain.Link {
	var batches []map[domain.AccountID][]domain.Link
	var room batchRoom
	for _, record := range records {
		link, found := newDestination(record)
		if !found {
			continue
		}
		if len(batches) == 0 || !room.take(link) {
			batches = append(batches, map[domain.AccountID][]domain.Link{})
			room = batchRoom{used: len(link.Destinations())}
		}
		envelope, _ := eventstore.DecodeEnvelope(record) // newDestination has read it.
		account := domain.AccountID(envelope.Actor.ID)
		sent := batches[len(batches)-1]
		sent[account] = append(sent[account], link)
	}
	return batches
}

func (s *Scanner) checkOrDefer(ctx context.Context, sent map[domain.AccountID][]domain.Link) error {
	client := s.Screen.SafeBrowsing
	var allowed []domain.Link
	costs := map[domain.AccountID]int{}
	for account, links := range sent {
		if cost := client.Cost(destinationsOf(links)); client.Allows(account, cost) {
			allowed = append(allowed, links...)
			costs[account] = cost
		}
	}
	// The check comes first. It is repeated all through an outage, and must not charge or defer anything each time.
	if err := s.checkSafeBrowsing(ctx, safebrowsing.NewLinks, allowed); err != nil {
		return err
	}
	for account, cost := range costs {
		client.Charge(account, cost)
	}
	for account, links := range sent {
		if _, checked := costs[account]; checked {
			continue
		}
		if err := s.backlog().add(ctx, account, links); err != nil {
			return err
		}
	}
	return nil
}

// CheckBacklog asks Safe Browsing about the links that AskSafeBrowsing deferred, as the quota allows.
func (s *Scanner) CheckBacklog(ctx context.Context) {
	jobs.Repeat(ctx, s.Logger, "asking Safe Browsing about deferred links", backlogPause, s.drainBacklog)
}

func (s *Scanner) drainBacklog(ctx context.Context) error {
	for {
		job, hasQuota := s.Screen.SafeBrowsing.JobForBacklog()
		if !hasQuota {
			return nil
		}
		check := func(codes []domain.Code) ([]domain.Code, error) { return s.checkCodes(ctx, job, codes) }
		found, err := s.backlog().takeTurn(ctx, check)
		if err != nil || !found {
			return err
		}
	}
}

// checkCodes checks the destinations that some links have now. It gives the links that did not fit in the batch.
func (s *Scanner) checkCodes(ctx context.Context, job safebrowsing.Job, codes []domain.Code) ([]domain.Code, error) {
	slices.Sort(codes)
	codes = slices.Compact(codes)
	var links []domain.Link
	var room batchRoom
	for _, code := range codes {
		// If the log was restored to a time before the link, this has no destinations.
		link, err := eventstore.LoadLink(ctx, s.Log, code)
		if err != nil {
			return nil, err
		}
		if !room.take(link) {
			break
		}
		links = append(links, link)
	}
	return codes[len(links):], s.checkSafeBrowsing(ctx, job, links)
}

func (s *Scanner) backlog() backlog { return backlog{table: s.Side} }
