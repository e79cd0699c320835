package app

import (
	goredis "github.com/redis/go-redis/v9"

	"linkledger/internal/limits"
	"linkledger/internal/recovery"
)

// newLimiter makes what counts requests against their limits. With --redis, the processes count together.
func (b *builder) newLimiter(log servedLog) (limiter *limits.Limiter, err error) {
	if !b.settings.Roles.takeRequests() {
		return limiter, nil
	}
	var client goredis.UniversalClient
	if b.settings.Redis != "" && b.settings.RateLimits == "on" {
		if client, err = b.openRedis(recovery.Resolution, log.monitor); err != nil {
			return nil, err
		}
	}
	return limits.New(client, log.ledger.Epoch, b.logger), nil
}

func (b *builder) limitByAddress(limiter *limits.Limiter, name string, rate limits.Rate) *limits.AddressLimit {
	return limiter.ByAddress(name, b.inForce(rate))
}

// inForce gives a rate, or no limit if they are all switched off.
func (b *builder) inForce(rate limits.Rate) limits.Rate {
	if b.settings.RateLimits == "off" {
		return limits.Rate{}
	}
	return rate
}
