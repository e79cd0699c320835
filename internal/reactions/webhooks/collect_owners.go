package webhooks

import (
	"context"
	"maps"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions"
	"linkledger/internal/sidetable"
	"linkledger/projections"
)

// OwnersCollectorName names the one follower of the log for all owners' webhooks.
const OwnersCollectorName = "webhooks"

// userPrefix begins the key of each owner that has ever had a webhook. Only for those is the log asked which they have.
const userPrefix = "webhook/user/"

func userKey(owner domain.OwnerID) string { return userPrefix + digest(owner) }

type ownersCollector struct {
	*reactions.Reactor
	service *Service
}

// OwnersCollector gives the model that fills the queues of all owners' webhooks, from one reading of the log.
func (s *Service) OwnersCollector() projections.Model {
	start := func(context.Context) (eventstore.Bookmark, error) { return eventstore.Bookmark{}, nil }
	// The reactor only keeps the cursor, since Apply is the collector's own.
	reactor := reactions.NewReactor(s.Side, OwnersCollectorName, s.Epoch, start, 0, nil)
	return &ownersCollector{Reactor: reactor, service: s}
}

// Apply queues each event of a link for its owner's webhooks.
func (c *ownersCollector) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	return collect(ctx, c.Reactor, from, records, c.rowsFor)
}

func (c *ownersCollector) rowsFor(ctx context.Context, records []eventstore.Record) ([]sidetable.Row, error) {
	rows, err := c.noteWebhookChanges(ctx, records)
	if err != nil {
		return nil, err
	}
	byOwner, err := c.eventsOfUsers(ctx, records)
	if err != nil {
		return nil, err
	}
	for owner, events := range byOwner {
		queued, err := c.enqueuedFor(ctx, owner, events)
		if err != nil {
			return nil, err
		}
		rows = append(rows, queued...)
	}
	return rows, nil
}

// noteWebhookChanges stores which owners have added a webhook. It gives the rows that wake a webhook which was removed,
// so that its queue is erased, or rotated, since that may end a hold.
func (c *ownersCollector) noteWebhookChanges(
	ctx context.Context, records []eventstore.Record,
) ([]sidetable.Row, error) {
	var users, tickets []sidetable.Row
	for _, record := range records {
		owner, isOfWebhooks := record.Stream.Webhooks()
		if !isOfWebhooks {
			continue
		}
		event, err := eventstore.Decode(record)
		if err != nil {
			return nil, err
		}
		var changed domain.WebhookID
		switch body := event.Body.(type) {
		case domain.WebhookAdded:
			if owner != domain.WholeService {
				users = append(users, sidetable.Row{Key: userKey(owner), Value: string(owner)})
			}
		case domain.WebhookRemoved:
			changed = body.WebhookID
		case domain.WebhookSecretRotated:
			changed = body.WebhookID
		}
		if changed != "" {
			row, err := c.service.woken(ctx, changed, domain.AccountID(event.Actor.ID))
			if err != nil {
				return nil, err
			}
			tickets = append(tickets, row)
		}
	}
	if len(users) == 0 {
		return tickets, nil
	}
	return tickets, c.service.Side.PutRows(ctx, users)
}

// An ownedRecord is an event of a link, as one of its owners is to hear of it.
type ownedRecord struct {
	eventstore.Record
	// farewell means that it took the link from that owner.
	farewell bool
}

// eventsOfUsers sorts the events of links by owner, and keeps those of owners who have ever had a webhook.
// While nobody has, it reads nothing from the log.
func (c *ownersCollector) eventsOfUsers(
	ctx context.Context, records []eventstore.Record,
) (map[domain.OwnerID][]ownedRecord, error) {
	table := c.service.Side
	anyUser, err := table.Between(ctx, userPrefix, userPrefix+keyEnd, 1)
	if err != nil || len(anyUser) == 0 {
		return nil, err
	}
	byOwner, err := c.sortByOwner(ctx, records)
	if err != nil {
		return nil, err
	}
	var keys []string
	for owner := range byOwner {
		keys = append(keys, userKey(owner))
	}
	users, err := table.GetAll(ctx, keys)
	maps.DeleteFunc(byOwner, func(owner domain.OwnerID, _ []ownedRecord) bool { return users[userKey(owner)] == "" })
	return byOwner, err
}

// sortByOwner gives each event of a link to whoever owned the link just after it. A transfer also goes to the owner
// before. Owners come from the log, since a read model knows only the present one, and may lag.
func (c *ownersCollector) sortByOwner(
	ctx context.Context, records []eventstore.Record,
) (map[domain.OwnerID][]ownedRecord, error) {
	byOwner := map[domain.OwnerID][]ownedRecord{}
	links := map[domain.Code]domain.Link{}
	for _, record := range records {
		code, isOfLink := record.Stream.Link()
		if !isOfLink {
			continue
		}
		before, met := links[code]
		if !met && record.Revision > 0 {
			var err error
			before, err = eventstore.LoadThrough[domain.Link](ctx, c.service.Log, record.Stream, record.Revision-1)
			if err != nil {
				return nil, err
			}
		}
		after, err := eventstore.Fold(before, record)
		if err != nil {
			return nil, err
		}
		links[code] = after
		byOwner[after.Owner] = append(byOwner[after.Owner], ownedRecord{Record: record})
		if before.Exists() && before.Owner != after.Owner {
			byOwner[before.Owner] = append(byOwner[before.Owner], ownedRecord{Record: record, farewell: true})
		}
	}
	return byOwner, nil
}

// enqueuedFor gives the rows that queue an owner's events for each of its webhooks.
func (c *ownersCollector) enqueuedFor(
	ctx context.Context, owner domain.OwnerID, records []ownedRecord,
) ([]sidetable.Row, error) {
	hooks, err := eventstore.LoadWebhooks(ctx, c.service.Log, owner)
	if err != nil {
		return nil, err
	}
	var rows []sidetable.Row
	for _, hook := range hooks.List {
		start, err := c.service.startOf(ctx, hook)
		if err != nil {
			return nil, err
		}
		var events []domain.WebhookEvent
		for _, record := range records {
			if start.Position.Before(record.Position) && wants(hook, record.Record) {
				event := eventOf(record.Record)
				event.Farewell = record.farewell
				events = append(events, event)
			}
		}
		queued, err := c.service.enqueued(ctx, hook, events)
		if err != nil {
			return nil, err
		}
		rows = append(rows, queued...)
	}
	return rows, nil
}
