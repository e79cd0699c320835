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

// A feed is one webhook's way through the log, as a projections.Model.
type feed struct {
	*reactions.Reactor
	log      eventstore.Reader
	hook     domain.Webhook
	failures failures
	deliver  func(*message.Message) error
}

func newFeed(
	log eventstore.Reader,
	table *sidetable.Table,
	epoch domain.Epoch,
	hook domain.Webhook,
	deliver func(*message.Message) error,
) *feed {
	name := "webhook-" + string(hook.WebhookID)
	f := &feed{
		log:      log,
		hook:     hook,
		failures: failures{table: table, key: "failure/" + name + "/" + string(epoch)},
		deliver:  deliver,
	}
	// One record at a time, so that a failure repeats no earlier delivery.
	f.Reactor = reactions.NewReactor(table, name, epoch, f.added, 1, func(ctx context.Context, records []eventstore.Record) error {
		return f.send(ctx, records[0])
	})
	return f
}

// added gives the webhook's WebhookAdded.
func (f *feed) added(ctx context.Context) (eventstore.Bookmark, error) {
	records, err := f.log.ReadStream(ctx, eventstore.WebhookStream)
	if err != nil {
		return eventstore.Bookmark{}, err
	}
	i := slices.IndexFunc(records, func(record eventstore.Record) bool { return record.Revision == f.hook.Revision })
	if i < 0 {
		return eventstore.Bookmark{}, domain.ErrWebhookNotFound
	}
	return records[i].Bookmark(), nil
}

// Progress fails during a back-off, which keeps the runner from reading the log for nothing.
func (f *feed) Progress(ctx context.Context) (eventstore.Progress, error) {
	last, err := f.failures.last(ctx)
	if err != nil {
		return eventstore.Progress{}, err
	}
	if last.backingOff(time.Now()) {
		return eventstore.Progress{}, fmt.Errorf("waiting to try again: %s", last.Cause)
	}
	return f.Reactor.Progress(ctx)
}

// Apply drops the records that are not wanted, so that they cost no writes. The last stays, to carry the cursor.
func (f *feed) Apply(ctx context.Context, from eventstore.Bookmark, records []eventstore.Record) error {
	var kept []eventstore.Record
	for i, record := range records {
		if f.wants(record) || i == len(records)-1 {
			kept = append(kept, record)
		}
	}
	return f.Reactor.Apply(ctx, from, kept)
}

func (f *feed) wants(record eventstore.Record) bool {
	return slices.Contains(f.hook.Topics, topicOf(record.Type))
}

// send makes one attempt, and notes how it went.
func (f *feed) send(ctx context.Context, record eventstore.Record) error {
	if !f.wants(record) {
		return nil
	}
	last, err := f.failures.last(ctx)
	if err != nil {
		return err
	}
	body, err := bodyOf(record)
	if err == nil {
		err = f.deliver(message.NewMessageWithContext(ctx, record.ID.String(), body))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err() // We gave up, so the endpoint is not to blame.
	case err != nil:
		return errors.Join(
			err, f.failures.note(ctx, failure{Cause: err.Error(), At: time.Now(), Count: last.Count + 1}),
		)
	case last.Count > 0:
		return f.failures.clear(ctx)
	}
	return nil
}
