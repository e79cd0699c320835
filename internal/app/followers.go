package app

import (
	"time"

	"linkledger/commands"
	"linkledger/eventstore"
	"linkledger/projections"
	"linkledger/readmodels/resolution"
	"linkledger/readmodels/shortdomains"
)

// tailRest is the tail's longest pause between batches. It is short, because until the tail has seen a block, the
// process's cache may go on redirecting.
const tailRest = 10 * time.Millisecond

// newTail follows the log for the process's own caches of short domains, keys and links. The last two may be nil.
// A process with only the worker role has no tail, and gets nil.
func (b *builder) newTail(
	log servedLog, domains *shortdomains.Table, keys *commands.Service, links *resolution.Resolver,
) *projections.Runner {
	if !b.settings.Roles.takeRequests() {
		return nil
	}
	// The short domains come first, so that whoever has waited for the links to reach a position finds them there too.
	caches := []projections.Cache{domains}
	if keys != nil {
		caches = append(caches, keys)
	}
	if links != nil {
		caches = append(caches, links)
	}
	tail := projections.NewTail(log.head, log.guard.ReportLost, caches...)
	runner := tail.NewRunner(log.guard, b.settings.poll(), b.logger.With("projection", "process"))
	runner.MaxRest = tailRest
	b.metrics.WatchProjection("process", runner)
	b.addJobs(runner.Run)
	return runner
}

// follow adds the job that keeps a stored model up to date.
func (b *builder) follow(name string, log eventstore.Reader, model projections.Model) *projections.Runner {
	runner := projections.NewRunner(log, model, b.settings.poll(), b.logger.With("projection", name))
	runner.MaxRest = b.settings.poll() / 2
	b.metrics.WatchProjection(name, runner)
	b.addJobs(runner.Run)
	return runner
}

// A polledLog never signals a change. A follower that is in no hurry then takes a few large batches, and not one for
// every event.
type polledLog struct {
	eventstore.Reader
}

func (polledLog) Changed() <-chan struct{} { return nil }
