package app

import (
	"context"

	"linkledger/eventstore"
	"linkledger/internal/datadir/reserve"
	"linkledger/projections"
)

// A logDisk is the disk of a SQLite log. It is zero for a log on a server.
type logDisk struct {
	reserve *reserve.Reserve
	// reopen is closed when the stores should be opened again. It is nil if that will never be needed.
	reopen chan struct{}
}

// openReserve keeps room for takedowns on the data disk. It comes before the stores, which need room to open.
func (b *builder) openReserve(ctx context.Context) (disk logDisk, err error) {
	if disk.reserve, err = reserve.Open(b.settings.DataDir); err != nil {
		return disk, err
	}
	b.metrics.WatchDisk(disk.reserve.Status)
	b.addJobs(func(ctx context.Context) { disk.reserve.Run(ctx, b.logger) })
	if disk.reserve.OpenedWithoutRoom() {
		b.logger.WarnContext(ctx, "the data disk is full and has no reserve, so until it has room takedowns may fail, "+
			"and backup may work only while serve is stopped")
		// Stores that are opened again once there is room no longer lock backups out.
		disk.reopen = make(chan struct{})
		b.addJobs(func(ctx context.Context) { disk.reserve.CloseWhenRoom(ctx, disk.reopen) })
	}
	return disk, nil
}

// forCommands gives the log as commands write to it. If there is a reserve, only takedowns may use it.
func (l servedLog) forCommands() eventstore.Store {
	if l.disk.reserve == nil {
		return l.guard
	}
	return eventstore.WithSnapshots(l.disk.reserve.GuardLog(l.guard), l.guard.Snapshots())
}

// guardReserve keeps a read model in the data folder from using the reserve for anything but takedowns.
// A model in --postgres is not on that disk, and is given back as it is.
func (b *builder) guardReserve(disk logDisk, model projections.Model) projections.Model {
	if disk.reserve == nil || b.settings.Postgres != "" {
		return model
	}
	return disk.reserve.GuardModel(model)
}
