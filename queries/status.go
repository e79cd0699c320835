package queries

import (
	"context"
	"sync"
	"time"

	"linkledger/domain"
)

const (
	gaugeTimeout = 3 * time.Second
	// usualLag is how long things wait in a healthy system, where followers poll and clicks go in batches.
	usualLag = 2 * time.Second
)

// A Gauge measures how far one follower of the log, one stage of clicks, or one feed is behind.
type Gauge struct {
	Name, Purpose string
	// Unit is what waits, in the singular. It is empty for a part that has no queue.
	Unit string
	Read func(context.Context) (Reading, error)
}

// A Reading is what a Gauge found.
type Reading struct {
	// Waiting is exact, unless AtLeast says that counting stopped there.
	Waiting int64
	AtLeast bool
	// Lag is the age of the oldest of them.
	Lag time.Duration
	// Halted says why it has stopped, if it has. Warning is anything else that an operator should know.
	Halted, Warning string
	// Behind says that the part is behind, whatever its Lag.
	Behind bool
	// Note is a fact that calls for no action.
	Note string
}

// A PartStatus is a gauge and its reading.
type PartStatus struct {
	Gauge
	Reading
	// Err says why there is no reading. It may name hosts and files, so it is for the server's log alone.
	Err error
}

// A PartState sums up a reading: it is unavailable, halted, behind or current.
type PartState string

// State gives the worst that can be said of the part.
func (p PartStatus) State() PartState {
	switch {
	case p.Err != nil:
		return "unavailable"
	case p.Halted != "":
		return "halted"
	case p.Behind || p.Lag > usualLag:
		return "behind"
	}
	return "current"
}

// Status reads every gauge at once, so that a store which is down holds up none of the others.
func (s *Service) Status(ctx context.Context, caller domain.Caller) ([]PartStatus, error) {
	if err := caller.MayAudit(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, gaugeTimeout)
	defer cancel()
	parts := make([]PartStatus, len(s.config.Gauges))
	var readers sync.WaitGroup
	for i, gauge := range s.config.Gauges {
		readers.Go(func() {
			reading, err := gauge.Read(ctx)
			parts[i] = PartStatus{Gauge: gauge, Reading: reading, Err: err}
		})
	}
	readers.Wait()
	return parts, nil
}
