package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"linkledger/internal/recovery"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/maintnotifications"
)

// openRedis makes a client without connecting: a process starts, and serves, while Redis is down.
// Each new connection must pass admit, unless that is nil.
func openRedis(flag, address string, admit func(context.Context) error, logger *slog.Logger) (*goredis.Client, error) {
	options, err := goredis.ParseURL(address)
	if errors.As(err, new(*url.Error)) {
		return nil, fmt.Errorf(
			"%s is not a URL such as redis://127.0.0.1:6379/0", flag,
		) // The error itself would show the password.
	} else if err != nil {
		return nil, fmt.Errorf("%s must be a URL such as redis://127.0.0.1:6379/0: %w", flag, err)
	}
	options.ContextTimeoutEnabled = true
	options.DialerRetries = 1
	options.MaintNotificationsConfig = &maintnotifications.Config{Mode: maintnotifications.ModeDisabled}
	if options.DialTimeout == 0 {
		options.DialTimeout = time.Second
	}
	if admit != nil {
		options.OnConnect = func(ctx context.Context, _ *goredis.Conn) error { return admit(ctx) }
	}
	goredis.SetLogger(redisLogger{logger})
	return goredis.NewClient(options), nil
}

// openRedis gives a client of --redis that lasts as long as the process.
func (p *process) openRedis() (*goredis.Client, error) {
	client, err := openRedis("--redis", p.settings.Redis, p.monitor.Admission(recovery.Resolution), p.logger)
	if err == nil {
		p.opened.add(client)
	}
	return client, err
}

// redisLogger keeps the client's line for every failed dial out of the normal log. Its callers report outages once.
type redisLogger struct {
	*slog.Logger
}

func (l redisLogger) Printf(ctx context.Context, format string, args ...any) {
	l.DebugContext(ctx, fmt.Sprintf(format, args...))
}
