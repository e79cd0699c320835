package app

import (
	"context"
	"errors"
	"strings"

	postgreslog "linkledger/eventstore/postgres"
	"linkledger/internal/jobs"
	"linkledger/internal/recovery"
	"linkledger/internal/sqldb"
	"linkledger/readmodels/resolution"
)

const standbyFlag = "--event-store-replica"

// checkStandby refuses a standby that could not be one of the log.
func (s Settings) checkStandby() error {
	switch {
	case s.EventStoreReplica == "":
		return nil
	case !isPostgresURL(s.EventStoreReplica):
		return errors.New(standbyFlag + " must be a URL such as postgres://user:password@standby/linkledger")
	case !isPostgresURL(s.EventStore):
		return errors.New(standbyFlag + " is a PostgreSQL standby, so --event-store must be a postgres:// URL too")
	}
	if err := checkStoreAddress(s.EventStoreReplica); err != nil {
		return flagError(standbyFlag, err)
	}
	hosts, err := sqldb.CountHosts(s.EventStoreReplica)
	if hosts > 1 {
		return errors.New(standbyFlag + " takes one host: the standby that is nearest to this process")
	}
	return flagError(standbyFlag, err)
}

func isPostgresURL(address string) bool {
	return strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://")
}

// openStandby gives nil for a process that has no standby, or answers no visits. One that is down stops nothing.
func (b *builder) openStandby(ctx context.Context, log servedLog) (standby *resolution.Standby, err error) {
	if b.settings.EventStoreReplica == "" || !b.settings.Roles.Redirect {
		return standby, nil
	}
	copied, err := postgreslog.OpenStandby(b.settings.EventStoreReplica, b.sealer.OpenAll)
	if err := b.closeLater(copied, err); err != nil {
		return nil, flagError(standbyFlag, err)
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if err := copied.Ping(ctx); sqldb.IsRefusal(err) {
		return nil, flagError(standbyFlag, err)
	}
	if start, err := copied.Start(ctx); err == nil {
		if err := recovery.CheckStandby(ctx, log.guard, standbyFlag, start); errors.Is(err, recovery.ErrOtherLog) {
			return nil, err
		}
	}
	standby = resolution.NewStandby(copied, log.guard)
	b.addJobs(func(ctx context.Context) {
		jobs.Repeat(ctx, b.logger, "following "+standbyFlag, b.settings.poll()/2, standby.Advance)
	})
	return standby, nil
}
