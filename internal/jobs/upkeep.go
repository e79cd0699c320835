package jobs

import (
	"context"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/readmodels/dashboard"
)

const (
	upkeepInterval = time.Second
	// backlogPause gives the dashboard time to drop the links just dealt with from its list.
	backlogPause      = 50 * time.Millisecond
	upkeepBatch       = 500
	upkeepConcurrency = 16
	upkeepTimeout     = 30 * time.Second
)

// Upkeep records expiries and purges links that have outlived their retention. The dashboard
// only suggests links and the log decides, so a stale list or a second worker does no harm.
type Upkeep struct {
	Dashboard *dashboard.Tables
	Commands  *commands.Service
	Retention domain.Retention
	Logger    *slog.Logger
}

// Run works until the context ends.
func (u Upkeep) Run(ctx context.Context) {
	Repeat(ctx, u.Logger, "recording expiries and purges", upkeepInterval, func(ctx context.Context) error {
		for {
			if backlog, err := u.pass(ctx); err != nil || !backlog {
				return err
			}
			time.Sleep(backlogPause)
		}
	})
}

// pass deals with one batch of due links, and reports whether more may be waiting.
func (u Upkeep) pass(ctx context.Context) (backlog bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, upkeepTimeout)
	defer cancel()
	// A halted dashboard would suggest the same links for ever.
	if progress, err := u.Dashboard.Progress(ctx); err != nil || progress.Halted != "" {
		return false, err
	}
	due, err := u.Dashboard.Due(ctx, u.Retention, time.Now(), upkeepBatch)
	if err != nil {
		return false, err
	}
	var group errgroup.Group
	group.SetLimit(upkeepConcurrency)
	for _, link := range due {
		group.Go(func() error {
			_, err := u.Commands.ExpireOrPurge(ctx, link.Code)
			return err
		})
	}
	return len(due) >= upkeepBatch, group.Wait()
}
