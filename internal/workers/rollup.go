package workers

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
	Store  clicks.Store
	Keep   time.Duration
	Logger *slog.Logger
}

// Run works until the context ends.
func (r RollUp) Run(ctx context.Context) {
	for {
		bounded, cancel := context.WithTimeout(ctx, rollUpTimeout)
		err := r.Store.RollUp(bounded, time.Now().Add(-r.Keep).Truncate(24*time.Hour))
		if cancel(); err != nil && ctx.Err() == nil {
			r.Logger.WarnContext(ctx, "old clicks could not be rolled up, and are kept until they can be", "error", err)
		}
		select {
		case <-time.After(rollUpInterval):
		case <-ctx.Done():
			return
		}
	}
}
