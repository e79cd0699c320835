package postgres

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
)

const (
	reconnectPause = 250 * time.Millisecond
	listenTimeout  = 3 * time.Second
	checkInterval  = 5 * time.Second
)

// listen turns the server's notifications into hints until the context ends. Its
// failures go unreported: hints may be lost, and the reads that matter report their own.
func (s *Store) listen(ctx context.Context, config *pgx.ConnConfig) {
	connection := func() (struct{}, error) { return struct{}{}, s.relay(ctx, config.Copy()) }
	_, _ = backoff.Retry(ctx, connection,
		backoff.WithBackOff(backoff.NewConstantBackOff(reconnectPause)), backoff.WithMaxElapsedTime(0))
}

// relay connects, and gives hints until the connection fails.
func (s *Store) relay(ctx context.Context, config *pgx.ConnConfig) error {
	if err := s.server.Aim(ctx, config); err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close(ctx) //nolint:errcheck // It is broken, or the store is closing.
	for {
		// Listening again is harmless, and shows whether a quiet connection is still alive.
		bounded, cancel := context.WithTimeout(ctx, listenTimeout)
		_, err := conn.Exec(bounded, "LISTEN linkledger_events")
		cancel()
		if err != nil {
			return err
		}
		bounded, cancel = context.WithTimeout(ctx, checkInterval)
		// The first hint stands for whatever was missed while nobody was listening.
		for err == nil {
			s.changed.Fire()
			_, err = conn.WaitForNotification(bounded)
		}
		cancel()
	}
}
