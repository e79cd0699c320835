package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/readmodels/dashboard"
)

const (
	sweepInterval = 250 * time.Millisecond
	sweepBatch    = 250
	stallLimit    = time.Minute
	// catchUpPasses is how often a sweep looks again for links made while it ran, before it says that it has finished.
	catchUpPasses = 3
)

// A Sweeper carries out sweeps and their undoing. All that it knows is in the log, so another can take over at any
// point.
type Sweeper struct {
	Log       eventstore.Reader
	Tables    *dashboard.Tables
	Dashboard *dashboard.Queries
	Commands  *commands.Service
	Logger    *slog.Logger
}

// Run works until the context ends.
func (s Sweeper) Run(ctx context.Context) {
	Repeat(ctx, s.Logger, "sweeping", sweepInterval, func(ctx context.Context) error {
		listing, cancel := context.WithTimeout(ctx, upkeepTimeout)
		defer cancel()
		sweeps, err := s.Tables.UnsettledSweeps(listing)
		for _, sweep := range sweeps {
			// A conflict means that the sweep is being undone, or that another worker is at it.
			if failure := s.work(ctx, sweep.SweepID); !errors.Is(failure, eventstore.ErrConflict) {
				err = errors.Join(err, failure)
			}
		}
		return err
	})
}

func (s Sweeper) work(ctx context.Context, id domain.SweepID) error {
	// A sweep may take any time, so long as it keeps moving.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stalled := time.AfterFunc(stallLimit, cancel)
	defer stalled.Stop()
	moved := func() { stalled.Reset(stallLimit) }
	sweep, err := eventstore.Load[domain.Sweep](ctx, s.Log, eventstore.SweepStream(id))
	for err == nil && !sweep.Settled {
		if sweep.Blocking() {
			sweep, err = s.block(ctx, sweep, moved)
		} else {
			err = s.undo(ctx, sweep, moved)
		}
		if err == nil {
			sweep, err = s.Commands.AdvanceSweep(ctx, sweep)
		}
	}
	return err
}

func (s Sweeper) block(ctx context.Context, sweep domain.Sweep, moved func()) (domain.Sweep, error) {
	claimed := map[domain.Code]bool{}
	for _, codes := range sweep.Claims {
		for _, code := range codes {
			claimed[code] = true
		}
	}
	for pass, found := 0, true; found && pass < catchUpPasses; pass++ {
		found = false
		err := s.Dashboard.EachLink(
			ctx,
			dashboard.Filter{Domain: sweep.Domain, Owner: sweep.Account},
			sweepBatch,
			func(links []domain.Link) (err error) {
				moved()
				var due, unclaimed []domain.Code
				for _, link := range links {
					if sweep.Block(link) == nil {
						continue
					}
					if due, found = append(due, link.Code), true; !claimed[link.Code] {
						unclaimed, claimed[link.Code] = append(unclaimed, link.Code), true
					}
				}
				if sweep, err = s.Commands.ClaimForSweep(ctx, sweep, unclaimed); err != nil {
					return err
				}
				return s.Commands.SweepLinks(ctx, sweep, due)
			},
		)
		if err != nil {
			return sweep, err
		}
	}
	return sweep, nil
}

func (s Sweeper) undo(ctx context.Context, sweep domain.Sweep, moved func()) error {
	for _, codes := range sweep.Claims {
		moved()
		if err := s.Commands.SweepLinks(ctx, sweep, codes); err != nil {
			return err
		}
	}
	return nil
}
