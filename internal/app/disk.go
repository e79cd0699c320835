package app

import (
	"context"
	"fmt"
	"time"

	"linkledger/eventstore"
	"linkledger/internal/datadir/reserve"
	"linkledger/projections"
	"linkledger/queries"
)

// addReserve keeps room for takedowns on the disk of a SQLite log. It comes before the stores, which need room to open.
func (p *process) addReserve(ctx context.Context) error {
	var err error
	p.reserve, err = reserve.Open(p.settings.DataDir)
	if err != nil {
		return err
	}
	p.metrics.WatchDisk(p.reserve.Status)
	p.jobs = append(p.jobs, func(ctx context.Context) { p.reserve.Run(ctx, p.logger) })
	if p.reserve.OpenedWithoutRoom() {
		p.logger.WarnContext(ctx, "the data disk is full and has no reserve, so until it has room takedowns may fail, "+
			"and backup may work only while serve is stopped")
		p.reopen = make(chan struct{})
		p.jobs = append(p.jobs, p.reopenWithRoom)
	}
	return nil
}

// reopenWithRoom asks for a new process once the disk has room, so that backups are no longer locked out.
func (p *process) reopenWithRoom(ctx context.Context) {
	for p.reserve.Status().Full {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
	}
	close(p.reopen)
}

// logOutsideReserve keeps ordinary writes out of the reserve, if there is one.
func (p *process) logOutsideReserve(log eventstore.Store) eventstore.Store {
	if p.reserve == nil {
		return log
	}
	return p.reserve.GuardLog(log)
}

// modelWithinReserve does the same for a follower that is kept in SQLite unless --postgres is set.
func (p *process) modelWithinReserve(model projections.Model) projections.Model {
	if p.reserve == nil || p.settings.Postgres != "" {
		return model
	}
	return p.reserve.GuardModel(model)
}

func (p *process) diskGauge() queries.Gauge {
	read := func(context.Context) (queries.Reading, error) {
		const mebibyte = 1 << 20
		status := p.reserve.Status()
		if !status.Full {
			return queries.Reading{}, nil
		}
		return queries.Reading{Halted: fmt.Sprintf(
			"the disk is full, so only visits and takedowns go on. Of the %d MiB kept for takedowns, %d are left. "+
				"Everything resumes by itself once there is room", status.Size/mebibyte, status.Held/mebibyte)}, nil
	}
	return queries.Gauge{Name: "data disk", Purpose: "Room for changes and clicks", Read: read}
}
