package gauges

import (
	"context"
	"errors"
	"fmt"

	"linkledger/clicks"
	"linkledger/internal/datadir/clickspool"
	"linkledger/internal/jobs/clickmove"
	"linkledger/queries"
)

// Recorder measures the clicks that this process has served and not yet published.
func Recorder(recorder, refusals *clicks.Recorder) queries.Gauge {
	read := func(context.Context) (queries.Reading, error) {
		reading := queries.Reading{Waiting: int64(recorder.Waiting()), Lag: recorder.Lag()}
		if dropped := recorder.Dropped(); dropped > 0 {
			reading.Warning = fmt.Sprintf("Clicks dropped since this process started: %d.", dropped)
		} else if dropped := refusals.Dropped(); dropped > 0 {
			reading.Warning = fmt.Sprintf("Refused visits left uncounted since this process started: %d.", dropped)
		}
		return reading, nil
	}
	return queries.Gauge{
		Name: "clicks", Purpose: "Served by this process, and not yet passed on", Unit: "click", Read: read,
	}
}

// ClickStream measures the clicks that wait in Redis or Kafka.
func ClickStream(stream clicks.Stream) queries.Gauge {
	read := func(ctx context.Context) (queries.Reading, error) {
		backlog, err := stream.Backlog(ctx)
		reading := queries.Reading{Waiting: backlog.Messages, Lag: backlog.Lag}
		if backlog.Poisoned > 0 {
			reading.Warning = fmt.Sprintf(
				"Messages that could not be read: %d. See linkledger poison list.", backlog.Poisoned,
			)
		}
		if backlog.Expired > 0 {
			reading.Warning = fmt.Sprintf(
				"Messages that Kafka's retention deleted before they were stored: %d.", backlog.Expired,
			)
		}
		return reading, err
	}
	return queries.Gauge{Name: "click stream", Purpose: "Passed on, and not yet stored", Unit: "message", Read: read}
}

// EarlierClicks measures the clicks that are in the spool, or in a click store that is no longer used.
// The move is nil unless the click store is ClickHouse.
func EarlierClicks(spool clickspool.Spool, register clickmove.Register, move *clickmove.Move) queries.Gauge {
	const wayOut = " If they are gone for good, run linkledger clicks forget."
	read := func(ctx context.Context) (queries.Reading, error) {
		elsewhere, registerErr := register.Elsewhere(ctx)
		spooled, spoolErr := spool.Waiting()
		reading := queries.Reading{Waiting: int64(spooled), Behind: elsewhere || spooled > 0}
		switch {
		case move != nil && move.HoldsClicks(ctx):
			reading.Waiting++
			reading.Behind = true
			reading.Warning = "The clicks in clicks.db are being moved to ClickHouse. " +
				"If this lasts, the server's log says why."
		case elsewhere && register.InUse == clickmove.ClickHouse:
			reading.Warning = "Statistics lack the clicks in a clicks.db. " +
				"An api or worker process with that data folder moves them." + wayOut
		case elsewhere:
			reading.Warning = "Statistics lack the clicks in ClickHouse. Start with --clickhouse again." + wayOut
		case move != nil && move.FoundOtherLog():
			reading.Warning = "The data folder's clicks.db belongs to another log, so it is not moved to ClickHouse."
		}
		return reading, errors.Join(registerErr, spoolErr)
	}
	return queries.Gauge{
		Name:    "earlier clicks",
		Purpose: "Left by a stop, or in a click store that is no longer used",
		Unit:    "file",
		Read:    read,
	}
}
