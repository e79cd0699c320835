// Package limits holds accounts to their quotas and client addresses to their rates.
// Counts are shared through Redis, and each process goes on with its own when Redis is down.
package limits

import (
	"log/slog"

	"github.com/redis/go-redis/v9"

	"linkledger/domain"
)

// A Limiter makes limits that share one Redis, and one view of whether it is up.
type Limiter struct {
	shared *shared
	logger *slog.Logger
}

// New makes a Limiter. With a nil client, each process counts alone.
func New(client redis.UniversalClient, epoch domain.Epoch, logger *slog.Logger) *Limiter {
	return &Limiter{
		shared: newShared(client, epoch, logger),
		logger: logger,
	}
}
