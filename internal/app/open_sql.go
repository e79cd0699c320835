package app

import (
	"context"
	"fmt"
	"os"

	"linkledger/audit"
	postgrestree "linkledger/audit/postgres"
	sqlitetree "linkledger/audit/sqlite"
	"linkledger/domain"
	"linkledger/internal/sidetable"
	"linkledger/readmodels/dashboard"
	postgresdashboard "linkledger/readmodels/dashboard/postgres"
	sqlitedashboard "linkledger/readmodels/dashboard/sqlite"
)

// sqlStores are the stores that are in --postgres, or else each in a SQLite file.
type sqlStores struct {
	tables *dashboard.Tables
	tree   *audit.Tree
	side   *sidetable.Table
	// requestTables and requestTree are the same stores, for the reads that clients ask for. In PostgreSQL they have a
	// share of the connections, so that they cannot hold up a worker's jobs.
	requestTables *dashboard.Tables
	requestTree   *audit.Tree
}

// openSQLStores opens all three, and creates their tables. It does not wait for a server that is down.
func (in *installation) openSQLStores(ctx context.Context, epoch domain.Epoch) (stores sqlStores, err error) {
	if stores.tables, err = in.openDashboardNow(ctx, epoch); err != nil {
		return stores, err
	}
	if stores.tree, err = in.openTree(ctx, epoch); err != nil {
		return stores, err
	}
	if stores.side, err = in.openSideTableNow(ctx); err != nil {
		return stores, err
	}
	stores.requestTables = stores.tables
	stores.requestTree = stores.tree
	// Tables from an earlier epoch or layout are emptied, but only by a process that can fill them again.
	if !in.settings.Roles.Worker {
		return stores, nil
	}
	emptied, err := stores.tables.Adopt(ctx)
	if err != nil {
		return stores, fmt.Errorf("prepare the dashboard: %w", err)
	}
	if emptied {
		in.logger.InfoContext(ctx,
			"the dashboard came from an earlier epoch or release, or was sealed otherwise, and is being built again")
	}
	emptied, err = stores.tree.Adopt(ctx)
	if err != nil {
		return stores, fmt.Errorf("prepare the audit tree: %w", err)
	}
	if emptied {
		in.logger.InfoContext(ctx, "the audit tree came from an earlier release, and is being built again")
	}
	return stores, nil
}

func (in *installation) openDashboardNow(ctx context.Context, epoch domain.Epoch) (t *dashboard.Tables, err error) {
	if in.settings.Postgres == "" {
		t, err = sqlitedashboard.Open(ctx, in.settings.dir().Dashboard(), epoch, in.sealer)
	} else {
		t, err = postgresdashboard.Open(ctx, in.settings.Postgres, epoch, in.sealer)
	}
	return t, in.closeLater(t, err)
}

func (in *installation) openTree(ctx context.Context, epoch domain.Epoch) (tree *audit.Tree, err error) {
	if in.settings.Postgres == "" {
		tree, err = sqlitetree.Open(ctx, in.settings.dir().AuditTree(), epoch)
	} else {
		tree, err = postgrestree.Open(ctx, in.settings.Postgres, epoch)
	}
	return tree, in.closeLater(tree, err)
}

func (in *installation) openSideTableNow(ctx context.Context) (table *sidetable.Table, err error) {
	if in.settings.Postgres == "" {
		table, err = sidetable.OpenSQLite(ctx, in.settings.dir().SideTable())
	} else {
		table, err = sidetable.OpenPostgres(ctx, in.settings.Postgres)
	}
	return table, in.closeLater(table, err)
}

// waitForSQL is waitForStore for --postgres. Without that flag there is no server to wait for.
func (in *installation) waitForSQL(ctx context.Context, open func(context.Context) error) error {
	if in.settings.Postgres == "" {
		return open(ctx)
	}
	return in.waitForStore(ctx, "--postgres", open)
}

// OpenDashboard waits for PostgreSQL if that is down.
func (in *installation) OpenDashboard(ctx context.Context, epoch domain.Epoch) (tables *dashboard.Tables, err error) {
	err = in.waitForSQL(ctx, func(ctx context.Context) (err error) {
		tables, err = in.openDashboardNow(ctx, epoch)
		return err
	})
	return tables, err
}

// OpenSideTable waits for PostgreSQL if that is down.
func (in *installation) OpenSideTable(ctx context.Context) (table *sidetable.Table, err error) {
	err = in.waitForSQL(ctx, func(ctx context.Context) (err error) {
		table, err = in.openSideTableNow(ctx)
		return err
	})
	return table, err
}

// openExistingDashboard refuses to create a SQLite dashboard in a data folder that does not exist.
func (in *installation) openExistingDashboard(ctx context.Context, epoch domain.Epoch) (*dashboard.Tables, error) {
	if _, err := os.Stat(in.settings.DataDir); err != nil && in.settings.Postgres == "" {
		return nil, fmt.Errorf("pass the same --postgres or --data-dir as to serve: %w", err)
	}
	return in.OpenDashboard(ctx, epoch)
}

// openExistingSideTable refuses to create a SQLite side table, which would be empty and pass for the real one.
func (in *installation) openExistingSideTable(ctx context.Context) (*sidetable.Table, error) {
	if _, err := os.Stat(in.settings.dir().SideTable()); err != nil && in.settings.Postgres == "" {
		return nil, fmt.Errorf("found no side table; pass the same --postgres or --data-dir as to serve: %w", err)
	}
	return in.OpenSideTable(ctx)
}
