package webhooks

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/reactions"
	"linkledger/internal/sidetable"
)

// A subscription is the projections.Model that sends one webhook its events.
type subscription struct {
	*reactions.Reactor
	log      eventstore.Reader
	hook     domain.Webhook
	failures failures
	deliver  func(*message.Message) error
}

func newSubscription(
	log eventstore.Reader,
	table *sidetable.Table,
	epoch domain.Epoch,
	hook domain.Webhook,
	deliver func(*message.Message) error,
) *subscription {
	name := "webhook-" + string(hook.WebhookID)
	s := &subscription{
		log:      log,
		hook:     hook,
		failures: failures{table: table, key: "failure/" + name + "/" + string(epoch)},
		deliver:  deliver,
	}
	// One record at a time, so that a failure repeats no earlier delivery.
	s.Reactor = reactions.NewReactor(table, name, epoch, s.start, 1, s.send)
	return s
}

// start gives the bookmark of the event that added the webhook. Deliveries begin after it.
func (s *subscription) start(ctx context.Context) (eventstore.Bookmark, error) {
	records, err := s.log.ReadStream(ctx, eventstore.WebhookStream)
	if err != nil {
		return eventstore.Bookmark{}, err
	}
	i := slices.IndexFunc(records, func(record eventstore.Record) bool { return record.Revision == s.hook.Revision })
	if i < 0 {
		return eventstore.Bookmark{}, domain.ErrWebhookNotFound
	}
	return records[i].Bookmark(), nil
}

// Progress fails during a back-off, which keeps the runner from reading the log for nothing.
func (s *subscription) Progress(ctx context.Context) (eventstore.Progress, error) {
	last, err := s.failures.last(ctx)
	if err != nil {
		return eventstore.Progress{}, err
	}
	if last.backingOff(time.Now()) {
		return eventstore.Progress{}, fmt.Errorf("waiting to try again: %s", last.Cause)
	}
	return s.Reactor.Progress(ctx)
}

// Apply drops the records of other topics, so that they cost no writes. It keeps the batch's last record whatever its
// topic, so that the cursor moves past the whole batch.
func (s *subscription) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	var kept []eventstore.Record
	for i, record := range records {
		if s.wants(record) || i == len(records)-1 {
			kept = append(kept, record)
		}
	}
	return s.Reactor.Apply(ctx, from, kept)
}

func (s *subscription) wants(record eventstore.Record) bool {
	return slices.Contains(s.hook.Topics, topicOf(record.Type))
}

// send makes one attempt to deliver a chunk's only record, and stores how it went.
func (s *subscription) send(ctx context.Context, chunk []eventstore.Record) error {
	record := chunk[0]
	if !s.wants(record) {
		return nil
	}
	last, err := s.failures.last(ctx)
	if err != nil {
		return err
	}
	body, err := bodyOf(record)
	if err == nil {
		err = s.deliver(message.NewMessageWithContext(ctx, record.ID.String(), body))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err() // We gave up, so the endpoint is not to blame.
	case err != nil:
		latest := failure{Cause: err.Error(), At: time.Now(), Count: last.Count + 1}
		return errors.Join(err, s.failures.save(ctx, latest))
	case last.Count > 0:
		return s.failures.clear(ctx)
	}
	return nil
}
