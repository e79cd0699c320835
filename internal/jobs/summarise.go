package jobs

import (
	"context"
	"log/slog"
	"time"

	"linkledger/clicks"
)

const (
	summariseInterval = time.Minute
	summariseTimeout  = 30 * time.Minute
)

// Summarise keeps the statistics of busy links quick, by having the click store count ahead.
type Summarise struct {
	Store  clicks.Store
	Logger *slog.Logger
}

// Run works until the context ends.
func (s Summarise) Run(ctx context.Context) {
	Repeat(ctx, s.Logger, "summarising the clicks of busy links", summariseInterval, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, summariseTimeout)
		defer cancel()
		// A span's last clicks are on their way for a moment after it has ended.
		return s.Store.Summarise(ctx, time.Now().Add(-clicks.UsualLag))
	})
}
