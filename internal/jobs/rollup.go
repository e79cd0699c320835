package jobs

import (
	"context"
	"log/slog"
	"time"

	"linkledger/clicks"
)

const (
	rollUpInterval = 10 * time.Minute
	rollUpTimeout  = time.Hour
)

// RollUp turns each UTC day's clicks into totals, once all of them are older than Keep.
type RollUp struct {
	Store clicks.Store
	Keep  time.Duration
	// Arriving are the places that may still hold old clicks. A day that is rolled up accepts no more clicks, so the
	// roll-up waits until they are all empty.
	Arriving []clicks.Backlog
	Logger   *slog.Logger
}

// Run works until the context ends.
func (r RollUp) Run(ctx context.Context) {
	Repeat(ctx, r.Logger, "rolling up old clicks", rollUpInterval, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, rollUpTimeout)
		defer cancel()
		for _, holdsClicks := range r.Arriving {
			if holdsClicks(ctx) {
				return nil
			}
		}
		return r.Store.RollUp(ctx, time.Now().Add(-r.Keep).Truncate(24*time.Hour))
	})
}
