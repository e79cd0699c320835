// Package gauges makes the rows of the console's status page. They measure the stores themselves, so that an api
// process can tell of a worker that is elsewhere, or is gone.
package gauges

import (
	"context"
	"fmt"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/datadir/reserve"
	"linkledger/projections"
	"linkledger/queries"
)

// Projection measures how far a read model is behind the log.
func Projection(name, purpose string, log eventstore.Reader, model projections.Model) queries.Gauge {
	read := func(ctx context.Context) (queries.Reading, error) {
		status, err := projections.StatusOf(ctx, log, model)
		return queries.Reading{
			Waiting: int64(status.Behind),
			AtLeast: status.MoreBehind,
			Lag:     status.Lag,
			Halted:  status.Halted,
		}, err
	}
	return queries.Gauge{Name: name, Purpose: purpose, Unit: "event", Read: read}
}

// Disk says whether the data disk is full.
func Disk(disk *reserve.Reserve) queries.Gauge {
	const mebibyte = 1 << 20
	read := func(context.Context) (queries.Reading, error) {
		status := disk.Status()
		if !status.Full {
			return queries.Reading{}, nil
		}
		return queries.Reading{Halted: fmt.Sprintf(
			"the disk is full, so only visits and takedowns go on. Of the %d MiB kept for takedowns, %d are left. "+
				"Everything resumes by itself once there is room", status.Size/mebibyte, status.Held/mebibyte)}, nil
	}
	return queries.Gauge{Name: "data disk", Purpose: "Room for changes and clicks", Read: read}
}

// Webhooks says whether deliveries are paused.
func Webhooks(log eventstore.Reader) queries.Gauge {
	read := func(ctx context.Context) (queries.Reading, error) {
		deliveries, err := eventstore.Load[domain.Deliveries](ctx, log, eventstore.DeliveryStream)
		if deliveries.Paused() {
			return queries.Reading{Halted: "they are " + domain.PausedNotice}, nil
		}
		return queries.Reading{}, err
	}
	return queries.Gauge{Name: "webhooks", Purpose: "Whether deliveries may go on", Read: read}
}
