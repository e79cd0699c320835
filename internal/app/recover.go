package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"linkledger/clickhouse"
	"linkledger/commands"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/recovery"
	redismodel "linkledger/readmodels/resolution/redis"
)

// A RecoveryRequest is what an operator says to linkledger recover.
type RecoveryRequest struct {
	Reason string
	// Force goes on though no store shows a rewind, or no dashboard was found.
	Force bool
	// List is given what was mended, while the read models still know it. If it fails, the recovery stops.
	List func([]recovery.Mended) error
}

// Recovered says how a recovery ended.
type Recovered struct {
	NewEpoch domain.Epoch `json:"newEpoch"`
	// SkippedIDs is how many generated codes will never be issued, in case the log has lost them.
	SkippedIDs domain.ID `json:"skippedIds"`
}

// Recover mends a log that has gone back in time, and begins a new epoch. Until that last step,
// every store still shows the rewind, so nothing is served and the command can be run again.
func Recover(ctx context.Context, s Settings, logger *slog.Logger, request RecoveryRequest) (_ Recovered, err error) {
	reason, err := domain.ParseReason(request.Reason)
	if err != nil {
		return Recovered{}, err
	}
	if reason == "" {
		return Recovered{}, errors.New("--reason is empty; say what happened, for the auditors")
	}
	s = s.withEveryRole()
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	if err := lockDataDirIfUsed(s, &opened); err != nil {
		return Recovered{}, err
	}
	log, survey, err := openExistingLog(ctx, s, s.storeKinds(), logger, &opened)
	if err != nil {
		return Recovered{}, err
	}
	if err := survey.CheckRecoverable(request.Force); err != nil {
		return Recovered{}, err
	}
	writer, err := commands.NewRecovery(log.Store, survey.Ledger)
	if err != nil {
		return Recovered{}, err
	}
	table, err := openSideTable(ctx, s, logger)
	if err != nil {
		return Recovered{}, err
	}
	opened.add(table)

	recovered := Recovered{NewEpoch: commands.NewEpoch()}
	if recovered.SkippedIDs, err = writer.SkipCodes(ctx, survey.Ledger); err != nil {
		return Recovered{}, err
	}
	if err := mendLog(ctx, s, log.Store, survey, writer, request.List, logger); err != nil {
		return Recovered{}, err
	}
	cursorEpoch := survey.EpochToRecoverFrom(recovery.SideTable)
	if err := recovery.CarryCursors(ctx, log.Store, table, cursorEpoch, recovered.NewEpoch); err != nil {
		return Recovered{}, err
	}
	if err := writer.BeginEpoch(ctx, survey.Ledger, recovered.NewEpoch, reason); err != nil {
		return Recovered{}, fmt.Errorf("begin a new epoch: %w", err)
	}
	return recovered, labelForNewEpoch(ctx, log.Store, survey)
}

// mendLog appends what the read models know and the log has lost, and lists it.
func mendLog(
	ctx context.Context, s Settings, log eventstore.Reader, survey recovery.Survey, writer commands.Recovery,
	list func([]recovery.Mended) error, logger *slog.Logger,
) (err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	var models recovery.ReadModels
	if epoch := survey.EpochToRecoverFrom(recovery.Dashboard); epoch != "" {
		if models.Dashboard, err = openDashboard(ctx, s, epoch, logger); err != nil {
			return err
		}
		opened.add(models.Dashboard)
	}
	if epoch := survey.EpochToRecoverFrom(recovery.Resolution); epoch != "" {
		client, err := openRedis("--redis", s.Redis, nil, logger)
		if err != nil {
			return err
		}
		opened.add(client)
		models.Redis = redismodel.New(client, epoch, log)
	}
	if survey.EpochToRecoverFrom(recovery.ClickStore) != "" {
		if models.Views, err = clickhouse.Open(s.ClickHouse); err != nil {
			return err
		}
		opened.add(models.Views)
	}
	mended, err := recovery.Mend(ctx, log, writer, models)
	if err != nil {
		return err
	}
	return list(mended)
}

// labelForNewEpoch moves the stores on, so that a process which is still on another copy of the log stops using them.
func labelForNewEpoch(ctx context.Context, log eventstore.Reader, survey recovery.Survey) error {
	ledger, err := eventstore.LoadLedger(ctx, log)
	if err != nil {
		return err
	}
	return survey.Label(ctx, ledger)
}
