package redisconn

import (
	"context"
	"errors"
	"net"

	"github.com/redis/go-redis/v9"
)

// sentinelSteps is how many waits fit in the time to dial a primary: for a silent Sentinel twice, for the other
// Sentinels, and for the primary itself.
const sentinelSteps = 4

var (
	errUnknownMaster = errors.New("the Sentinels know no master of the name in the address")
	errNotPrimary    = errors.New("the server that the Sentinels name is no longer the primary")
)

// A sentinelClient is a client of whichever server the Sentinels name as the primary.
type sentinelClient struct {
	*redis.Client
}

func openSentinel(parsed address) sentinelClient {
	options := parsed.options
	failover := &redis.FailoverOptions{
		SentinelAddrs:         parsed.hosts,
		MasterName:            parsed.masterName,
		SentinelUsername:      parsed.sentinelUsername,
		SentinelPassword:      parsed.sentinelPassword,
		ClientName:            options.ClientName,
		Username:              options.Username,
		Password:              options.Password,
		DB:                    options.DB,
		TLSConfig:             options.TLSConfig,
		PoolSize:              options.PoolSize,
		DialTimeout:           sentinelSteps * options.DialTimeout,
		DialerRetries:         options.DialerRetries,
		ReadTimeout:           options.ReadTimeout,
		WriteTimeout:          options.WriteTimeout,
		ContextTimeoutEnabled: options.ContextTimeoutEnabled,
		OnConnect: func(ctx context.Context, conn *redis.Conn) error {
			if err := checkIsPrimary(ctx, conn); err != nil || options.OnConnect == nil {
				return err
			}
			return options.OnConnect(ctx, conn)
		},
	}
	client := redis.NewFailoverClient(failover)
	client.AddHook(unknownMasterHook{})
	// go-redis has now copied the options for the primary, and reads these again for each Sentinel. It leaves a silent
	// Sentinel only if asking it fails before the whole dial runs out of time, so Sentinels get less time and no retry.
	failover.OnConnect = nil
	failover.MaxRetries = -1
	failover.DialTimeout = options.DialTimeout
	failover.ReadTimeout = options.DialTimeout
	failover.WriteTimeout = options.DialTimeout
	return sentinelClient{client}
}

// checkIsPrimary refuses a replica, which a Sentinel that has missed a promotion may still name.
func checkIsPrimary(ctx context.Context, conn *redis.Conn) error {
	hello := redis.NewMapStringInterfaceCmd(ctx, "HELLO")
	if err := conn.Process(ctx, hello); err != nil {
		return err
	}
	if hello.Val()["role"] != "master" {
		return errNotPrimary
	}
	return nil
}

// unknownMasterHook replaces the error for a master that no Sentinel knows. That of go-redis wraps redis.Nil, so every
// caller would take it to mean that a key is missing.
type unknownMasterHook struct{}

func (unknownMasterHook) DialHook(dial redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, host string) (net.Conn, error) {
		conn, err := dial(ctx, network, host)
		if errors.Is(err, redis.Nil) {
			return nil, errUnknownMaster
		}
		return conn, err
	}
}

func (unknownMasterHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (unknownMasterHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
