package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"linkledger/audit"
	"linkledger/clickhouse"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	"linkledger/projections"
	"linkledger/readmodels/dashboard"
	redismodel "linkledger/readmodels/resolution/redis"
)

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

// A rebuildable is a live model that can start a draft of itself.
type rebuildable[D projections.Draft] interface {
	projections.Model
	NewDraft(ctx context.Context) (D, error)
}

// projectionOf opens its model only when asked, so that one store's outage does not hide the others.
func projectionOf[D projections.Draft](
	name string, log eventstore.Reader, survey recovery.Survey, kind recovery.Kind,
	open func(context.Context) (rebuildable[D], error),
) Projection {
	return Projection{
		Name: name,
		Status: func(ctx context.Context) (projections.Status, error) {
			if err := survey.Find(kind).Err; errors.Is(err, recovery.ErrUnreachable) {
				return projections.Status{}, err
			}
			ctx, cancel := context.WithTimeout(ctx, 5*probeTimeout)
			defer cancel()
			model, err := open(ctx)
			if err != nil {
				return projections.Status{}, err
			}
			return projections.StatusOf(ctx, log, model)
		},
		Rebuild: func(ctx context.Context, report func(projections.RebuildProgress)) error {
			// After a rewind, the read models are the last copy of what the log has lost.
			if err := cmp.Or(survey.Problem(recovery.ErrRewound), survey.Find(kind).Err); err != nil {
				return err
			}
			model, err := open(ctx)
			if err != nil {
				return err
			}
			draft, err := model.NewDraft(ctx)
			if err != nil {
				return err
			}
			return projections.Rebuild(ctx, log, draft, report)
		},
	}
}

// WithProjections opens the log beside any running serve, and calls use with each stored read model.
func WithProjections(
	ctx context.Context, settings Settings, logger *slog.Logger, use func([]Projection) error,
) (err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	checked, survey, err := openExistingLog(ctx, settings, settings.withEveryRole().storeKinds(), logger, &opened)
	if err != nil {
		return err
	}
	log, epoch := checked.Store, survey.Ledger.Epoch
	all := []Projection{
		projectionOf(
			dashboardName,
			log,
			survey,
			recovery.Dashboard,
			func(ctx context.Context) (rebuildable[*dashboard.Draft], error) {
				if _, err := os.Stat(settings.DataDir); settings.Postgres == "" && err != nil {
					return nil, fmt.Errorf("pass the same --postgres or --data-dir as to serve: %w", err)
				}
				tables, err := openDashboard(ctx, settings, epoch, logger)
				if err == nil {
					opened.add(tables)
				}
				return tables, err
			},
		),
		projectionOf(
			auditName,
			log,
			survey,
			recovery.AuditTree,
			func(ctx context.Context) (rebuildable[*audit.Draft], error) {
				tree, err := openTree(ctx, settings, epoch)
				if err == nil {
					opened.add(tree)
				}
				return tree, err
			},
		),
	}
	if settings.Redis != "" {
		client, err := openRedis("--redis", settings.Redis, nil, logger)
		if err != nil {
			return err
		}
		opened.add(client)
		all = append(
			all,
			projectionOf(
				resolutionName,
				log,
				survey,
				recovery.Resolution,
				func(context.Context) (rebuildable[*redismodel.Draft], error) {
					return redismodel.New(client, epoch, log), nil
				},
			),
		)
	}
	if settings.ClickHouse != "" && settings.countsClicks() {
		db, err := clickhouse.Open(settings.ClickHouse)
		if err != nil {
			return fmt.Errorf("--clickhouse: %w", err)
		}
		opened.add(db)
		all = append(
			all,
			projectionOf(
				analyticsName,
				log,
				survey,
				recovery.ClickStore,
				func(context.Context) (rebuildable[clickhouse.Draft], error) {
					return db.Links(epoch, log, false), nil
				},
			),
		)
	}
	return use(all)
}
