package app

import (
	"context"
	"errors"
	"fmt"
	"os"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/projections"
)

const dashboardName = "dashboard"

// A Projection is a stored read model, as the projections commands see it.
type Projection struct {
	Name    string
	Status  func(context.Context) (projections.Status, error)
	Rebuild func(context.Context, func(projections.RebuildProgress)) error
}

// WithProjections opens the stores beside any running serve, and calls use with each stored read model.
// It never starts a log: pointed at the wrong place, it says so.
func WithProjections(ctx context.Context, settings Settings, use func([]Projection) error) (err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	if _, err := os.Stat(settings.logFile()); err != nil {
		return fmt.Errorf("found no log; pass the same --data-dir as to serve: %w", err)
	}
	log, err := openLog(ctx, settings)
	if err != nil {
		return err
	}
	opened.add(log)
	ledger, _, err := eventstore.LoadLast[domain.LogStarted](ctx, log, eventstore.EpochStream)
	if err != nil {
		return err
	}
	if ledger.Epoch == "" {
		return errors.New("the event store holds no log yet; `linkledger serve` starts one")
	}
	tables, err := openDashboard(ctx, settings, ledger.Epoch)
	if err != nil {
		return err
	}
	opened.add(tables)
	return use([]Projection{{
		Name:   dashboardName,
		Status: func(ctx context.Context) (projections.Status, error) { return projections.StatusOf(ctx, log, tables) },
		Rebuild: func(ctx context.Context, report func(projections.RebuildProgress)) error {
			draft, err := tables.NewDraft(ctx)
			if err != nil {
				return err
			}
			return projections.Rebuild(ctx, log, draft, report)
		},
	}})
}
