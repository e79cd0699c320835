package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"linkledger/domain"
	"linkledger/internal/recovery"
	"linkledger/internal/recovery/reconcile"
	"linkledger/readmodels/dashboard"
	redismodel "linkledger/readmodels/resolution/redis"
)

// Reconcile compares the dashboard, and Redis if there is one, with the log. It works beside any running serve.
func Reconcile(
	ctx context.Context, settings Settings, logger *slog.Logger, progress func(links int),
) (results []reconcile.Result, err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	checked, survey, err := openExistingLog(
		ctx, settings, []recovery.Kind{recovery.Dashboard, recovery.Resolution}, logger, &opened,
	)
	if err != nil {
		return nil, err
	}
	log, epoch := checked.Store, survey.Ledger.Epoch
	if tables, err := openDashboardToCheck(ctx, settings, epoch, logger); err != nil {
		results = append(results, reconcile.Failed(dashboardName, err))
	} else {
		opened.add(tables)
		results = append(results, reconcile.Check(ctx, log, dashboardName, reconcile.Dashboard(tables), progress))
	}
	if settings.Redis == "" {
		return results, nil
	}
	client, err := openRedis("--redis", settings.Redis, nil, logger)
	if err != nil {
		return append(results, reconcile.Failed(resolutionName, err)), nil
	}
	opened.add(client)
	return append(
		results,
		reconcile.Check(ctx, log, resolutionName, reconcile.Redis(redismodel.New(client, epoch, log)), progress),
	), nil
}

func openDashboardToCheck(
	ctx context.Context, settings Settings, epoch domain.Epoch, logger *slog.Logger,
) (*dashboard.Tables, error) {
	if _, err := os.Stat(settings.DataDir); settings.Postgres == "" && err != nil {
		return nil, fmt.Errorf("pass the same --postgres or --data-dir as to serve: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 5*probeTimeout)
	defer cancel()
	return openDashboard(ctx, settings, epoch, logger)
}
