package postgres

import (
	"context"
	"time"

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
	for {
		if conn, err := pgx.ConnectConfig(ctx, config); err == nil {
			s.relay(ctx, conn)
			_ = conn.Close(ctx) // It is broken, or we are stopping.
		}
		select {
		case <-time.After(reconnectPause):
		case <-ctx.Done():
			return
		}
	}
}

// relay returns when the connection fails.
func (s *Store) relay(ctx context.Context, conn *pgx.Conn) {
	for {
		// Listening again is harmless, and shows whether a quiet connection is still alive.
		bounded, cancel := context.WithTimeout(ctx, listenTimeout)
		_, err := conn.Exec(bounded, "LISTEN linkledger_events")
		cancel()
		if err != nil {
			return
		}
		bounded, cancel = context.WithTimeout(ctx, checkInterval)
		// The first hint stands for whatever was missed while nobody was listening.
		for ; err == nil; _, err = conn.WaitForNotification(bounded) {
			s.changed.Fire()
		}
		cancel()
	}
}
