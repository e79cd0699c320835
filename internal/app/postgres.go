package app

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"linkledger/audit"
	"linkledger/eventstore/sealing"
	"linkledger/internal/jobs"
	"linkledger/internal/recovery"
	"linkledger/internal/sidetable"
	"linkledger/internal/sqldb"
	postgresdashboard "linkledger/readmodels/dashboard/postgres"
)

// openServedSQLStores opens the dashboard, the audit tree and the side table. It lets the process start while
// PostgreSQL is down, so that visits and takedowns do not wait for it.
func (b *builder) openServedSQLStores(ctx context.Context, log servedLog) (stores sqlStores, err error) {
	epoch := log.ledger.Epoch
	if b.settings.Postgres == "" {
		return b.openSQLStores(ctx, epoch)
	}
	gate := &postgresGate{
		settings: b.settings, logger: b.logger, sealer: b.sealer, log: log, lock: make(chan struct{}, 1),
	}
	b.addJobs(func(ctx context.Context) {
		jobs.Repeat(ctx, b.logger, "making the tables of --postgres again", time.Second, gate.recreateLostTables)
	})
	shares, err := b.openPostgresShares(gate)
	if err != nil {
		return stores, flagError("--postgres", err)
	}
	stores = sqlStores{
		tables:        postgresdashboard.New(shares.Jobs, epoch, b.sealer),
		tree:          audit.NewTree(shares.Jobs, epoch),
		side:          sidetable.New(shares.Quick),
		requestTables: postgresdashboard.New(shares.Requests, epoch, b.sealer),
		requestTree:   audit.NewTree(shares.Requests, epoch),
	}

	err = gate.await(ctx)
	noAnswer := errors.Is(err, recovery.ErrUnreachable) || isUnavailable(err)
	if noAnswer && !sqldb.IsRefusal(err) {
		return stores, nil
	}
	return stores, flagError("--postgres", err)
}

// openPostgresShares opens the process's one pool of connections to --postgres, without connecting.
func (b *builder) openPostgresShares(gate *postgresGate) (sqldb.Shares, error) {
	server, err := sqldb.OpenServer(b.settings.Postgres)
	if err := b.closeLater(server, err); err != nil {
		return sqldb.Shares{}, err
	}
	pool, err := sqldb.SharedPostgres().OpenPool(server, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, startTimeout) // The pool connects with no deadline.
		defer cancel()
		return gate.await(ctx)
	})
	if err != nil {
		return sqldb.Shares{}, err
	}
	shares, err := sqldb.Divide(pool, b.settings.Roles.API && b.settings.Roles.Worker)
	return shares, b.closeLater(shares, err)
}

// A postgresGate is what each new connection to --postgres waits for: a check that its stores are this log's, and
// their tables. Those are created once, and again if the dashboard is found empty.
type postgresGate struct {
	settings Settings
	logger   *slog.Logger
	sealer   *sealing.Sealer
	log      servedLog
	// lock guards created. It is a channel, so that a caller can give up waiting for it.
	lock    chan struct{}
	created bool
	// timesEmpty is the monitor's count for the dashboard when the tables were last created.
	timesEmpty atomic.Uint64
}

func (g *postgresGate) await(ctx context.Context) error {
	for _, kind := range []recovery.Kind{recovery.Dashboard, recovery.AuditTree, recovery.SideTable} {
		if err := g.log.monitor.ConnectionCheck(kind)(ctx); err != nil {
			return err
		}
	}
	select {
	case g.lock <- struct{}{}:
		defer func() { <-g.lock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	timesEmpty := g.log.monitor.TimesFoundEmpty(recovery.Dashboard)
	if g.created && timesEmpty == g.timesEmpty.Load() {
		return nil
	}
	// Opening the stores creates their tables. These connections do not wait for the gate, and are closed at once.
	temporary := &installation{settings: g.settings, logger: g.logger, sealer: g.sealer}
	_, err := temporary.openSQLStores(ctx, g.log.ledger.Epoch)
	if err := temporary.close(err); err != nil {
		return err
	}
	g.created = true
	g.timesEmpty.Store(timesEmpty)
	return nil
}

// recreateLostTables creates the tables again if they were dropped under connections that are still open.
func (g *postgresGate) recreateLostTables(ctx context.Context) error {
	if g.log.monitor.TimesFoundEmpty(recovery.Dashboard) == g.timesEmpty.Load() {
		return nil
	}
	return g.await(ctx)
}
