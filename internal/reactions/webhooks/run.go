// Package webhooks posts link, report and appeal events to the addresses that
// an admin has set: signed as Standard Webhooks has it, in order, at least once.
package webhooks

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/sidetable"
	"linkledger/projections"
)

const (
	listInterval = 500 * time.Millisecond
	storeTimeout = 5 * time.Second
)

// Run delivers to every webhook until the context ends. Any number of workers may run it.
func Run(
	ctx context.Context,
	log eventstore.Reader,
	table *sidetable.Table,
	epoch domain.Epoch,
	poll time.Duration,
	logger *slog.Logger,
) {
	var followers sync.WaitGroup
	defer followers.Wait()
	running := map[domain.WebhookID]context.CancelFunc{}
	var hooks list
	jobs.Repeat(ctx, logger, "reading the list of webhooks", listInterval, func(ctx context.Context) error {
		err := hooks.refresh(ctx, log) // If this fails, the list that was last read stays in force.
		for id, stop := range running {
			if !slices.ContainsFunc(hooks.due(), func(hook domain.Webhook) bool { return hook.WebhookID == id }) {
				stop()
				delete(running, id)
			}
		}
		for _, hook := range hooks.due() {
			if running[hook.WebhookID] == nil {
				ctx, stop := context.WithCancel(ctx)
				running[hook.WebhookID] = stop
				logger := logger.With("webhook", hook.WebhookID)
				followers.Go(func() { follow(ctx, log, table, epoch, hook, poll, logger) })
			}
		}
		return err
	})
}

// follow delivers to one webhook until the context ends.
func follow(
	ctx context.Context,
	log eventstore.Reader,
	table *sidetable.Table,
	epoch domain.Epoch,
	hook domain.Webhook,
	poll time.Duration,
	logger *slog.Logger,
) {
	endpoint := newEndpoint(hook)
	defer endpoint.client.CloseIdleConnections()
	queue, err := startQueue(ctx, endpoint.post)
	if err != nil {
		logger.ErrorContext(ctx, "cannot start a webhook's deliveries", "error", err)
		return
	}
	defer queue.stop()
	projections.NewRunner(log, newSubscription(log, table, epoch, hook, queue.deliver), poll, logger).Run(ctx)
}
