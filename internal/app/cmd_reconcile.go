package app

import (
	"context"
	"log/slog"

	"linkledger/internal/recovery"
	"linkledger/internal/recovery/reconcile"
)

// Reconcile compares the dashboard, and Redis if there is one, with the log. It works beside any running serve.
func Reconcile(
	ctx context.Context, settings Settings, logger *slog.Logger, progress func(links int),
) (results []reconcile.Result, err error) {
	in := wholeInstallation(settings, logger)
	defer func() { err = in.close(err) }()
	log, inspection, err := in.OpenExistingLog(ctx, recovery.Dashboard, recovery.Resolution)
	if err != nil {
		return nil, err
	}
	opening, cancel := context.WithTimeout(ctx, slowProbeTimeout)
	defer cancel()
	if tables, err := in.openExistingDashboard(opening, inspection.Ledger.Epoch); err != nil {
		results = append(results, reconcile.Failed(dashboardName, err))
	} else {
		results = append(results, reconcile.Check(ctx, log.Store, dashboardName, reconcile.Dashboard(tables), progress))
	}
	if settings.Redis == "" {
		return results, nil
	}
	model, err := in.OpenRedisModel(inspection.Ledger.Epoch, log.Store)
	if err != nil {
		return append(results, reconcile.Failed(resolutionName, err)), nil
	}
	return append(results, reconcile.Check(ctx, log.Store, resolutionName, reconcile.Redis(model), progress)), nil
}
