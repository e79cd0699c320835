package app

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	postgrestree "linkledger/audit/postgres"
	"linkledger/internal/jobs"
	"linkledger/internal/recovery"
	"linkledger/internal/sidetable"
	"linkledger/internal/sqldb"
	"linkledger/readmodels/dashboard"
	postgresdashboard "linkledger/readmodels/dashboard/postgres"
)

// addSQLStores opens the dashboard, the audit tree and the side table.
func (p *process) addSQLStores(ctx context.Context) error {
	if p.settings.Postgres != "" {
		return p.addPostgresStores(ctx)
	}
	var err error
	if p.tables, err = openDashboard(ctx, p.settings, p.ledger.Epoch, p.logger); err != nil {
		return err
	}
	p.opened.add(p.tables)
	if p.tree, err = openTree(ctx, p.settings, p.ledger.Epoch); err != nil {
		return err
	}
	p.opened.add(p.tree)
	if p.side, err = openSideTable(ctx, p.settings, p.logger); err != nil {
		return err
	}
	p.opened.add(p.side)
	return p.adoptDashboard(ctx, p.tables)
}

// addPostgresStores lets the process start while PostgreSQL is down, so that visits and takedowns do not wait for it.
func (p *process) addPostgresStores(ctx context.Context) error {
	url, epoch := p.settings.Postgres, p.ledger.Epoch
	readiness := &postgresReadiness{monitor: p.monitor, prepare: p.preparePostgres, turn: make(chan struct{}, 1)}
	p.jobs = append(p.jobs, func(ctx context.Context) {
		jobs.Repeat(ctx, p.logger, "making the tables of --postgres again", time.Second, readiness.afterLoss)
	})
	ready := readiness.await
	var err error
	if p.tables, err = postgresdashboard.OpenLater(url, epoch, ready); err != nil {
		return fmt.Errorf("--postgres: %w", err)
	}
	p.opened.add(p.tables)
	if p.tree, err = postgrestree.OpenLater(url, epoch, ready); err != nil {
		return fmt.Errorf("--postgres: %w", err)
	}
	p.opened.add(p.tree)
	if p.side, err = sidetable.OpenPostgresLater(url, ready); err != nil {
		return fmt.Errorf("--postgres: %w", err)
	}
	p.opened.add(p.side)

	err = ready(ctx)
	down := errors.Is(err, recovery.ErrUnreachable) || isUnavailable(err)
	if err != nil && (!down || sqldb.IsRefusal(err)) {
		return fmt.Errorf("--postgres: %w", err)
	}
	return nil
}

// postgresReadiness is what each new connection to --postgres waits for: a check that its stores are
// this log's, and their tables. Those are made once, and again if the dashboard is found empty.
type postgresReadiness struct {
	monitor *recovery.Monitor
	prepare func(context.Context) error
	// turn is a lock that a caller can give up waiting for. It guards prepared.
	turn     chan struct{}
	prepared bool
	// adoptions is the monitor's count for the dashboard when the tables were last made.
	adoptions atomic.Uint64
}

func (r *postgresReadiness) await(ctx context.Context) error {
	for _, kind := range []recovery.Kind{recovery.Dashboard, recovery.AuditTree, recovery.SideTable} {
		if err := r.monitor.Admission(kind)(ctx); err != nil {
			return err
		}
	}
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	adoptions := r.monitor.Adoptions(recovery.Dashboard)
	if r.prepared && adoptions == r.adoptions.Load() {
		return nil
	}
	if err := r.prepare(ctx); err != nil {
		return err
	}
	r.prepared = true
	r.adoptions.Store(adoptions)
	return nil
}

// afterLoss makes the tables again if they were dropped under connections that are still open.
func (r *postgresReadiness) afterLoss(ctx context.Context) error {
	if r.monitor.Adoptions(recovery.Dashboard) == r.adoptions.Load() {
		return nil
	}
	return r.await(ctx)
}

func (p *process) preparePostgres(ctx context.Context) (err error) {
	url, epoch := p.settings.Postgres, p.ledger.Epoch
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	tables, err := postgresdashboard.Open(ctx, url, epoch)
	if err != nil {
		return err
	}
	opened.add(tables)
	tree, err := postgrestree.Open(ctx, url, epoch)
	if err != nil {
		return err
	}
	opened.add(tree)
	table, err := sidetable.OpenPostgres(ctx, url)
	if err != nil {
		return err
	}
	opened.add(table)
	return p.adoptDashboard(ctx, tables)
}

// adoptDashboard empties the tables of an earlier epoch or layout, in a process that can fill them again.
func (p *process) adoptDashboard(ctx context.Context, tables *dashboard.Tables) error {
	if !p.settings.Roles.Worker {
		return nil
	}
	emptied, err := tables.Adopt(ctx)
	if err != nil {
		return fmt.Errorf("prepare the dashboard: %w", err)
	}
	if emptied {
		p.logger.InfoContext(ctx, "the dashboard came from an earlier epoch or release, and is being built again")
	}
	return nil
}
