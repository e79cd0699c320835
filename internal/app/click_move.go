package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/jobs"
	"linkledger/internal/jobs/clickmove"
	"linkledger/internal/recovery"
	"linkledger/internal/sidetable"
	"linkledger/queries"
)

func (s Settings) clickFile() string { return filepath.Join(s.DataDir, "clicks.db") }

func (s Settings) clickRegister(table *sidetable.Table, epoch domain.Epoch) clickmove.Register {
	register := clickmove.Register{Side: table, Epoch: epoch, InUse: clickmove.SQLite}
	if s.ClickHouse != "" {
		register.InUse = clickmove.ClickHouse
	}
	return register
}

// checkClicksOfLog gives clicks.ErrOtherLog for a store whose clicks are not those of the log.
func checkClicksOfLog(ctx context.Context, store clicks.IdentifiedStore, log eventstore.StreamReader) error {
	ledger, err := eventstore.LoadLedger(ctx, log)
	if err != nil {
		return err
	}
	return clicks.CheckLog(ctx, store, ledger.ID, func(ctx context.Context, code domain.Code) (domain.Link, error) {
		return eventstore.LoadLink(ctx, log, code)
	})
}

// addClickUpkeep adds the jobs that look after the click store. They need the side table.
func (p *process) addClickUpkeep(context.Context) error {
	register := p.settings.clickRegister(p.side, p.ledger.Epoch)
	p.jobs = append(p.jobs, func(ctx context.Context) { register.Watch(ctx, p.clickStore) })
	arriving := []clicks.Backlog{p.spool.HoldsClicks}
	if register.InUse == clickmove.ClickHouse {
		p.clickMove = clickmove.New(clickmove.Config{
			Path:     p.settings.clickFile(),
			Into:     p.clickHouse,
			Register: register,
			Lock:     p.lockClickFile,
			Logger:   p.logger,
			CheckLog: func(ctx context.Context, store clicks.IdentifiedStore) error {
				return checkClicksOfLog(ctx, store, p.log)
			},
		})
		p.jobs = append(p.jobs, p.clickMove.Run)
		arriving = append(arriving, p.clickMove.HoldsClicks, register.HoldsClicks)
	}
	if p.settings.Roles.Worker {
		p.jobs = append(p.jobs, jobs.RollUp{
			Store: p.clickStore, Keep: time.Duration(p.settings.ClickRetention), Arriving: arriving, Logger: p.logger,
		}.Run)
	}
	p.metrics.WatchClicksElsewhere(func() bool {
		ctx, cancel := context.WithTimeout(
			context.Background(), probeTimeout,
		) //nolint:contextcheck // A scrape has none.
		defer cancel()
		elsewhere, _ := register.Elsewhere(ctx) // An outage of the side table has alerts of its own.
		return elsewhere
	})
	return nil
}

// lockClickFile takes the data folder's lock, unless the process holds it already.
func (p *process) lockClickFile() (io.Closer, error) {
	if p.settings.usesSQLite() {
		return io.NopCloser(nil), nil
	}
	return lockDataDir(p.settings.DataDir)
}

// clickBacklogs are the places, as far as this process can see them, where clicks can be missing from the store.
func (p *process) clickBacklogs() []clicks.Backlog {
	backlogs := []clicks.Backlog{p.spool.HoldsClicks}
	if p.recorder != nil {
		backlogs = append(backlogs, p.recorder.HoldsClicks)
	}
	if p.clickMove != nil {
		backlogs = append(backlogs, p.clickMove.HoldsClicks)
	}
	backlogs = append(backlogs, p.settings.clickRegister(p.side, p.ledger.Epoch).HoldsClicks)
	if p.clickStream != nil {
		backlogs = append(backlogs, p.clickStream.HoldsClicks)
	}
	return backlogs
}

func (p *process) earlierClicksGauge() queries.Gauge {
	return queries.Gauge{
		Name: "earlier clicks", Purpose: "Left by a stop, or in a click store that is no longer used", Unit: "file",
		Read: p.readEarlierClicks,
	}
}

func (p *process) readEarlierClicks(ctx context.Context) (queries.Reading, error) {
	const wayOut = " If they are gone for good, run linkledger clicks forget."
	register := p.settings.clickRegister(p.side, p.ledger.Epoch)
	elsewhere, registerErr := register.Elsewhere(ctx)
	spooled, spoolErr := p.spool.Waiting()
	reading := queries.Reading{Waiting: int64(spooled), Behind: elsewhere || spooled > 0}
	switch {
	case p.clickMove != nil && p.clickMove.HoldsClicks(ctx):
		reading.Waiting++
		reading.Behind = true
		reading.Warning = "The clicks in clicks.db are being moved to ClickHouse. If this lasts, the server's log says why."
	case elsewhere && register.InUse == clickmove.ClickHouse:
		reading.Warning = "Statistics lack the clicks in a clicks.db. An api or worker process with that data folder moves them." + wayOut
	case elsewhere:
		reading.Warning = "Statistics lack the clicks in ClickHouse. Start with --clickhouse again." + wayOut
	case p.clickMove != nil && p.clickMove.FoundOtherLog():
		reading.Warning = "The data folder's clicks.db belongs to another log, so it is not moved to ClickHouse."
	}
	return reading, errors.Join(registerErr, spoolErr)
}

// ForgetOtherClickStore stops statistics being marked stale for the clicks in the kind of store that the settings
// do not name. It gives that kind, or "" if none was known to hold clicks. It deletes no click.
func ForgetOtherClickStore(ctx context.Context, s Settings, logger *slog.Logger) (_ clickmove.Kind, err error) {
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	_, survey, err := openExistingLog(ctx, s, []recovery.Kind{recovery.SideTable}, logger, &opened)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(s.DataDir, "side.db")); err != nil && s.Postgres == "" {
		return "", fmt.Errorf("found no side table; pass the same --postgres or --data-dir as to serve: %w", err)
	}
	table, err := openSideTable(ctx, s, logger)
	if err != nil {
		return "", err
	}
	opened.add(table)
	register := s.clickRegister(table, survey.Ledger.Epoch)
	elsewhere, err := register.Elsewhere(ctx)
	if err != nil || !elsewhere {
		return "", err
	}
	return register.Other(), register.ForgetElsewhere(ctx)
}
