package jobs

import (
	"context"
	"errors"
	"log/slog"
	"slices"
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

// A Sweeper carries out sweeps, and undoes them. All its state is in the log, so another worker can take over at any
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
			if sweepErr := s.finish(ctx, sweep.SweepID); !errors.Is(sweepErr, eventstore.ErrConflict) {
				err = errors.Join(err, sweepErr)
			}
		}
		return err
	})
}

// finish blocks or unblocks a sweep's links until the sweep is settled.
func (s Sweeper) finish(ctx context.Context, id domain.SweepID) error {
	// A sweep may take any time, so long as it keeps moving.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stalled := time.AfterFunc(stallLimit, cancel)
	defer stalled.Stop()
	progressed := func() { stalled.Reset(stallLimit) }
	sweep, err := eventstore.Load[domain.Sweep](ctx, s.Log, eventstore.SweepStream(id))
	for err == nil && !sweep.Settled {
		if sweep.Blocking() {
			sweep, err = s.block(ctx, sweep, progressed)
		} else {
			err = s.undo(ctx, sweep, progressed)
		}
		if err == nil {
			sweep, err = s.Commands.AdvanceSweep(ctx, sweep)
		}
	}
	return err
}

// block blocks every link that the sweep covers. The sweep first claims each batch in its own stream, so that an undo
// knows every link that may have been blocked.
func (s Sweeper) block(ctx context.Context, sweep domain.Sweep, progressed func()) (domain.Sweep, error) {
	claimed := map[domain.Code]bool{}
	for _, code := range slices.Concat(sweep.Claims...) {
		claimed[code] = true
	}
	var foundInPass int
	blockBatch := func(links []domain.Link) (err error) {
		progressed()
		var due, unclaimed []domain.Code
		for _, link := range links {
			if sweep.Block(link) == nil {
				continue
			}
			due = append(due, link.Code)
			if !claimed[link.Code] {
				claimed[link.Code] = true
				unclaimed = append(unclaimed, link.Code)
			}
		}
		foundInPass += len(due)
		sweep, err = s.Commands.ClaimForSweep(ctx, sweep, unclaimed)
		if err != nil {
			return err
		}
		return s.Commands.SweepLinks(ctx, sweep, due)
	}
	filter := dashboard.Filter{Domain: sweep.Domain, Owner: sweep.Account}
	for range catchUpPasses {
		foundInPass = 0
		err := s.Dashboard.EachLink(ctx, filter, sweepBatch, blockBatch)
		if err != nil || foundInPass == 0 {
			return sweep, err
		}
	}
	return sweep, nil
}

func (s Sweeper) undo(ctx context.Context, sweep domain.Sweep, progressed func()) error {
	for _, codes := range sweep.Claims {
		progressed()
		if err := s.Commands.SweepLinks(ctx, sweep, codes); err != nil {
			return err
		}
	}
	return nil
}
