package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	goredis "github.com/redis/go-redis/v9"

	"linkledger/clicks/redisstream"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/internal/redisconn"
	redismodel "linkledger/readmodels/resolution/redis"
)

// openRedis makes a client without connecting: a process starts, and serves, while Redis is down.
// The kind is recovery.Resolution for --redis, or recovery.ClickStream for --click-stream.
// Each new connection must pass the monitor's check. The monitor is nil outside a serving process.
func (in *installation) openRedis(kind recovery.Kind, monitor *recovery.Monitor) (goredis.UniversalClient, error) {
	flag, address := in.settings.redisFlag(kind)
	if err := checkStoreAddress(address); err != nil {
		return nil, flagError(flag, err)
	}
	var check redisconn.Check
	if monitor != nil {
		check = monitor.ConnectionCheck(kind)
	}
	goredis.SetLogger(redisLogger{in.logger})
	client, err := redisconn.Open(address, check)
	if errors.Is(err, redisconn.ErrUnknownScheme) && flag == "--click-stream" {
		err = fmt.Errorf("%w, or with kafka://", err)
	}
	if err != nil {
		return nil, flagError(flag, err)
	}
	return client, in.closeLater(client, nil)
}

func (s Settings) redisFlag(kind recovery.Kind) (flag, address string) {
	if kind == recovery.ClickStream {
		return "--click-stream", s.ClickStream
	}
	return "--redis", s.Redis
}

// OpenRedisModel opens the resolution model for a command that works beside serve.
func (in *installation) OpenRedisModel(epoch domain.Epoch, log eventstore.Reader) (*redismodel.Model, error) {
	client, err := in.openRedis(recovery.Resolution, nil)
	if err != nil {
		return nil, err
	}
	return redismodel.New(client, epoch, log, in.sealer), nil
}

// clickStreamKind says which Redis carries the clicks.
func (s Settings) clickStreamKind() recovery.Kind {
	if s.ClickStream == "" {
		return recovery.Resolution
	}
	return recovery.ClickStream
}

// openClickStream uses a client of its own, so that large batches and blocking reads never hold up a visit's lookup.
func (in *installation) openClickStream(ledger domain.Ledger, monitor *recovery.Monitor) (*redisstream.Stream, error) {
	client, err := in.openRedis(in.settings.clickStreamKind(), monitor)
	if err != nil {
		return nil, err
	}
	return redisstream.New(client, ledger, int64(in.settings.ClickStreamMB)<<20, in.logger)
}

// redisLogger keeps the client's line for every failed dial out of the normal log. Its callers report outages once.
type redisLogger struct {
	*slog.Logger
}

func (l redisLogger) Printf(ctx context.Context, format string, args ...any) {
	l.DebugContext(ctx, fmt.Sprintf(format, args...))
}
