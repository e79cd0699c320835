package app

import (
	"context"
	"errors"
	"log/slog"

	"linkledger/clickhouse"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/projections"
	redismodel "linkledger/readmodels/resolution/redis"
)

// The names of the read models, in commands, metrics and the status page.
const (
	dashboardName  = "dashboard"
	resolutionName = "resolution"
	auditName      = "audit"
	analyticsName  = "analytics"
)

// A Projection is a stored read model, as the projections commands see it.
type Projection struct {
	Name    string
	Status  func(context.Context) (projections.Status, error)
	Rebuild func(context.Context, func(projections.RebuildProgress)) error
}

// WithProjections opens the log beside any running serve, and calls use with each stored read model.
func WithProjections(
	ctx context.Context, settings Settings, logger *slog.Logger, use func([]Projection) error,
) (err error) {
	in := wholeInstallation(settings, logger)
	defer func() { err = in.close(err) }()
	checked, inspection, err := in.OpenExistingLog(ctx, recovery.AllKinds()...)
	if err != nil {
		return err
	}
	log := checked.Store
	all := []Projection{
		projectionOf(dashboardName, recovery.Dashboard, log, inspection, in.openExistingDashboard),
		projectionOf(auditName, recovery.AuditTree, log, inspection, in.openTree),
	}
	if settings.Redis != "" {
		open := func(_ context.Context, epoch domain.Epoch) (*redismodel.Model, error) {
			return in.OpenRedisModel(epoch, log)
		}
		all = append(all, projectionOf(resolutionName, recovery.Resolution, log, inspection, open))
	}
	if settings.ClickHouse != "" && settings.countsClicks() {
		db, err := in.OpenClickHouse()
		if err != nil {
			return err
		}
		open := func(_ context.Context, epoch domain.Epoch) (rebuildable[clickhouse.Draft], error) {
			return db.Links(epoch, log, false), nil
		}
		all = append(all, projectionOf(analyticsName, recovery.ClickStore, log, inspection, open))
	}
	return use(all)
}

// A rebuildable is a live model that can start a draft of itself.
type rebuildable[D projections.Draft] interface {
	projections.Model
	NewDraft(ctx context.Context) (D, error)
}

// projectionOf opens its model only when asked, so that one store's outage does not hide the others.
func projectionOf[M rebuildable[D], D projections.Draft](
	name string, kind recovery.Kind, log eventstore.Reader, inspection recovery.Inspection,
	open func(context.Context, domain.Epoch) (M, error),
) Projection {
	status := func(ctx context.Context) (projections.Status, error) {
		if err := inspection.Find(kind).Err; errors.Is(err, recovery.ErrUnreachable) {
			return projections.Status{}, err
		}
		ctx, cancel := context.WithTimeout(ctx, slowProbeTimeout)
		defer cancel()
		model, err := open(ctx, inspection.Ledger.Epoch)
		if err != nil {
			return projections.Status{}, err
		}
		return projections.StatusOf(ctx, log, model)
	}
	rebuild := func(ctx context.Context, report func(projections.RebuildProgress)) error {
		if err := inspection.CheckRebuildable(kind); err != nil {
			return err
		}
		model, err := open(ctx, inspection.Ledger.Epoch)
		if err != nil {
			return err
		}
		draft, err := model.NewDraft(ctx)
		if err != nil {
			return err
		}
		return projections.Rebuild(ctx, log, draft, report)
	}
	return Projection{Name: name, Status: status, Rebuild: rebuild}
}
