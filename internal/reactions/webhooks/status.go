package webhooks

import (
	"context"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
)

const maxBehind = 1000

// PausedNotice tells an admin why nothing is delivered, and what to do.
const PausedNotice = "paused since a restore; unless this is a drill, run `linkledger webhooks resume`"

// Status gives the number of log records, of any topic, that a webhook has yet to
// pass, up to 1,000, and why it is held up, if it is.
func Status(
	ctx context.Context, log eventstore.Reader, table *sidetable.Table, epoch domain.Epoch, hook domain.Webhook,
) (behind int, lastError string, err error) {
	s := newSubscription(log, table, epoch, hook, nil)
	progress, err := s.Reactor.Progress(ctx)
	if err != nil {
		return 0, "", err
	}
	pending, err := log.ReadAll(ctx, progress.Bookmark.Position, maxBehind)
	if err != nil {
		return 0, "", err
	}
	deliveries, err := eventstore.Load[domain.Deliveries](ctx, log, eventstore.DeliveryStream)
	if err != nil || deliveries.Paused() {
		return len(pending), PausedNotice, err
	}
	last, err := s.failures.last(ctx)
	return len(pending), last.Cause, err
}
