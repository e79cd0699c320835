package console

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

type gaugeRow struct {
	Name, Purpose, State, Waiting, Lag, Note, Remark string
}

func (s *server) showStatus(ctx context.Context, r *request) (reply, error) {
	if err := r.caller.Require(domain.RoleAuditor); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, gaugeTimeout)
	defer cancel()
	rows := make([]gaugeRow, len(s.Gauges))
	var readers sync.WaitGroup
	for i, gauge := range s.Gauges {
		readers.Go(func() { rows[i] = s.read(ctx, gauge) })
	}
	readers.Wait()
	return page{view: "status", Title: "Status", Section: "/status", Data: rows}, nil
}

func (s *server) read(ctx context.Context, gauge Gauge) gaugeRow {
	row := gaugeRow{Name: gauge.Name, Purpose: gauge.Purpose, State: "current"}
	reading, err := gauge.Read(ctx)
	if err != nil {
		s.Logger.WarnContext(ctx, "a store cannot be measured", "gauge", gauge.Name, "error", err)
		row.State, row.Remark = "unavailable", "Its store did not answer. The server's log has the cause."
		return row
	}
	row.Note, row.Remark = reading.Note, reading.Warning
	if gauge.Unit != "" {
		row.Waiting, row.Lag = count(reading.Waiting, gauge.Unit), reading.Lag.Round(time.Millisecond).String()
	}
	if reading.AtLeast {
		row.Waiting += " or more"
	}
	if reading.Halted != "" {
		row.State, row.Remark = "halted", sentence(reading.Halted)
	} else if reading.Behind || reading.Lag > usualLag {
		row.State = "behind"
	}
	return row
}
