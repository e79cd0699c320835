package webhooks

import (
	"context"
	"errors"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

// What commands and queries ask of a Service, while a request is being answered.

const (
	// maxUncollected bounds the count of the log's events that an admin's webhook has not yet been offered.
	maxUncollected = 1000
	// testTimeout leaves a request the time to record the test and to answer.
	testTimeout = 7 * time.Second
)

// Status gives how a webhook's deliveries stand.
func (s *Service) Status(ctx context.Context, hook domain.Webhook) (domain.WebhookStatus, error) {
	status, err := s.status(ctx, hook)
	return status, forClients(err)
}

// status reads in the direction that events move, so that one which is on its way is never missed.
func (s *Service) status(ctx context.Context, hook domain.Webhook) (status domain.WebhookStatus, err error) {
	id := hook.WebhookID
	uncollected, err := s.uncollected(ctx, hook)
	if err != nil {
		return status, err
	}
	queued, _, err := s.store.measure(ctx, id)
	if err != nil {
		return status, err
	}
	status.Behind = uncollected + queued
	if status.WebhookProgress, err = s.store.progress(ctx, id); err != nil {
		return status, err
	}
	if status.Dropped, _, err = load[int](ctx, s.store, droppedKey(id)); err != nil {
		return status, err
	}
	if status.Hold, err = s.Hold(ctx, hook); err != nil {
		return status, err
	}
	deliveries, err := eventstore.Load[domain.Deliveries](ctx, s.Log, eventstore.DeliveryStream)
	status.Paused = deliveries.Paused()
	return status, err
}

// uncollected counts events of any topic. It is zero for an owner, who is not to learn how busy others are.
func (s *Service) uncollected(ctx context.Context, hook domain.Webhook) (int, error) {
	if hook.Owner() != domain.WholeService {
		return 0, nil
	}
	progress, err := s.newServiceCollector(hook).Reactor.Progress(ctx)
	if err != nil {
		return 0, err
	}
	records, err := s.Log.ReadAll(ctx, progress.Bookmark.Position, maxUncollected)
	return len(records), err
}

// Hold says why a webhook may be sent nothing now, or is empty.
func (s *Service) Hold(ctx context.Context, hook domain.Webhook) (string, error) {
	if hook.Sponsor == "" {
		return "", nil
	}
	sponsor, err := eventstore.LoadAccount(ctx, s.Log, hook.Sponsor)
	if err != nil {
		return "", err
	}
	var owner domain.Account
	switch id, isAccount := hook.Owner().Account(); {
	case id == hook.Sponsor:
		owner = sponsor
	case isAccount:
		if owner, err = eventstore.LoadAccount(ctx, s.Log, id); err != nil {
			return "", err
		}
	}
	return hook.Hold(sponsor, owner, s.Now(), s.KeyLapse), nil
}

// Change replaces a webhook's progress, and wakes it. An event that no longer holds up the queue leaves it.
func (s *Service) Change(
	ctx context.Context, hook domain.Webhook, change func(domain.WebhookProgress) domain.WebhookProgress,
) error {
	id := hook.WebhookID
	ticketRow, err := s.woken(ctx, id, hook.Sponsor)
	if err != nil {
		return forClients(err)
	}
	apply := func(before domain.WebhookProgress) (domain.WebhookProgress, []sidetable.Row) {
		after := change(before)
		rows := []sidetable.Row{ticketRow}
		if first, found := before.Failing(); found && after.HasLeftQueue(first.Last.Event.ID) {
			rows = append(rows, dequeued(id, first.Last.Event))
		}
		return after, rows
	}
	_, err = s.store.changeProgress(ctx, id, apply)
	return forClients(err)
}

// SendTest posts a test event from this process, and adds the attempt to the webhook's recent ones.
func (s *Service) SendTest(ctx context.Context, hook domain.Webhook, id domain.WebhookEventID) domain.Delivery {
	sending, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	event := domain.WebhookEvent{ID: id, Type: domain.WebhookTestType}
	attempt := s.attempt(sending, hook, event, func() ([]byte, error) { return testBody(hook.WebhookID, id, s.Now()) })
	record := func(progress domain.WebhookProgress) (domain.WebhookProgress, []sidetable.Row) {
		return progress.After(attempt), nil
	}
	if _, err := s.store.changeProgress(ctx, hook.WebhookID, record); err != nil {
		// The test was sent, so its sender is still told how it went.
		s.Logger.WarnContext(ctx, "a webhook's test could not be recorded", "webhook", hook.WebhookID, "error", err)
	}
	return attempt
}

func forClients(err error) error {
	if errors.Is(err, sidetable.ErrUnavailable) {
		return sidetable.AsDashboardOutage(err)
	}
	return err
}
