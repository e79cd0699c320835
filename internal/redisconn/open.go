// Package redisconn connects to Redis: one server, a primary that Sentinels watch, or a cluster. It holds what the
// users of Redis need to know of the difference. No client of its making reads from a replica.
package redisconn

import (
	"cmp"
	"context"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

const (
	dialTimeout = time.Second
	// slotsInterval is how often a busy client asks a cluster where its slots are. A frozen node sends no redirection,
	// so only this finds the node that has replaced it.
	slotsInterval = time.Second
)

// A Check must pass before a new connection is used.
type Check func(context.Context) error

// Open makes a client from a URL, without connecting. The check may be nil.
func Open(url string, check Check) (redis.UniversalClient, error) {
	parsed, err := parseAddress(url)
	if err != nil {
		return nil, err
	}
	options := parsed.options
	options.ContextTimeoutEnabled = true
	options.DialerRetries = 1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	if check != nil {
		options.OnConnect = func(ctx context.Context, _ *redis.Conn) error { return check(ctx) }
	}
	switch parsed.topology {
	case sentinel:
		return openSentinel(parsed), nil
	case cluster:
		return openCluster(parsed), nil
	default:
		return redis.NewClient(options), nil
	}
}

func openCluster(parsed address) *redis.ClusterClient {
	options := parsed.options
	return redis.NewClusterClient(&redis.ClusterOptions{
		Addrs:                      parsed.hosts,
		ClusterStateReloadInterval: slotsInterval,
		ClientName:                 options.ClientName,
		Username:                   options.Username,
		Password:                   options.Password,
		TLSConfig:                  options.TLSConfig,
		OnConnect:                  options.OnConnect,
		PoolSize:                   options.PoolSize,
		DialTimeout:                options.DialTimeout,
		DialerRetries:              options.DialerRetries,
		ReadTimeout:                options.ReadTimeout,
		WriteTimeout:               options.WriteTimeout,
		ContextTimeoutEnabled:      options.ContextTimeoutEnabled,
		MaintNotificationsConfig:   options.MaintNotificationsConfig,
	})
}

// FailsOver reports whether another server, with another clock and perhaps fewer writes, may take over a client's keys.
func FailsOver(client redis.UniversalClient) bool {
	_, isOneServer := client.(*redis.Client)
	return !isOneServer
}
