package clickspool

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"linkledger/clicks"
)

// flushTimeout is how long a shutdown waits for the last clicks to be published.
const flushTimeout = 5 * time.Second

// RunRecorders has recorders publish clicks until flush is called. That waits a while for the last of them,
// keeps the rest in the spool for the next start, and fails if any are lost.
func (s Spool) RunRecorders(
	ctx context.Context, logger *slog.Logger, recorders ...*clicks.Recorder,
) (flush func() error) {
	publishing, abandon := context.WithCancel(ctx)
	stop := make(chan struct{})
	left := make(chan []clicks.Batch, len(recorders))
	for _, recorder := range recorders {
		go func() { left <- recorder.Run(publishing, stop) }()
	}
	return func() error {
		defer abandon()
		close(stop)
		deadline := time.AfterFunc(flushTimeout, abandon)
		defer deadline.Stop()
		var unpublished []clicks.Batch
		for range recorders {
			unpublished = append(unpublished, <-left...)
		}
		var waiting uint64
		for _, recorder := range recorders {
			waiting += recorder.Waiting()
		}
		if len(unpublished) == 0 {
			return nil
		}
		if err := s.Keep(unpublished); err != nil {
			return fmt.Errorf(
				"up to %d clicks are lost, because they could be neither published nor kept in --data-dir: %w",
				waiting, err,
			)
		}
		logger.WarnContext(ctx, "clicks that could not be published are kept for the next start",
			"clicks", waiting, "folder", s.Dir())
		return nil
	}
}
