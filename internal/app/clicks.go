package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clickhouse"
	"linkledger/clicks"
	"linkledger/clicks/enrich"
	"linkledger/clicks/redisstream"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/datadir/clickspool"
	"linkledger/internal/jobs"
	"linkledger/internal/recovery"
)

const (
	clickBuffer = 100_000
	// flushTimeout is how long a shutdown waits for the last clicks to be published.
	flushTimeout = 5 * time.Second
	// spoolInterval is how often a process looks for clicks that it, or another in the same folder, left at a stop.
	spoolInterval = time.Second
)

func (p *process) addClickStore(ctx context.Context) error {
	if p.settings.ClickHouse == "" {
		store, err := sqliteclicks.Open(ctx, p.settings.clickFile())
		if err != nil {
			return err
		}
		p.opened.add(store)
		if p.reserve != nil {
			store.CheckRoom = p.reserve.CheckRoom
		}
		p.clickStore = store
	} else {
		db, err := clickhouse.Open(p.settings.ClickHouse)
		if err != nil {
			return fmt.Errorf("--clickhouse: %w", err)
		}
		p.opened.add(db)
		db.CheckBeforeUse(p.monitor.Admission(recovery.ClickStore))
		p.clickStore = db
		p.clickHouse = db
		if p.settings.Roles.Worker {
			p.follow(analyticsName, unhinted{p.log}, db.Links(p.ledger.Epoch, p.log, true))
		}
	}
	return nil
}

// An unhinted log is only polled, so that a follower which is in no hurry takes a few large batches and not one for
// every event.
type unhinted struct {
	eventstore.Reader
}

func (unhinted) Changed() <-chan struct{} { return nil }

// addClickPipeline gives a redirect process its recorder, and a consumer to whichever process stores the clicks.
func (p *process) addClickPipeline(ctx context.Context) error {
	connect := p.connectClickStream
	if p.settings.clickStream() == "" {
		connect = p.connectInProcess
	}
	publisher, err := connect(ctx)
	if err != nil {
		return err
	}
	p.jobs = append(p.jobs, func(ctx context.Context) {
		jobs.Repeat(
			ctx,
			p.logger,
			"publishing the clicks that a stop left",
			spoolInterval,
			func(ctx context.Context) error {
				return p.spool.Publish(ctx, publisher)
			},
		)
	})
	if !p.settings.Roles.Redirect {
		return nil
	}
	enricher, err := enrich.New(p.settings.GeoIP)
	if err != nil {
		return fmt.Errorf("--geoip: %w", err)
	}
	p.recorder = clicks.NewRecorder(clickBuffer, enricher, publisher, p.logger)
	p.metrics.WatchRecorder(p.recorder)
	return nil
}

func (p *process) newConsumer(poison message.Publisher) *clicks.Consumer {
	consumer := &clicks.Consumer{Store: p.clickStore, Poison: poison, Logger: p.logger}
	p.metrics.WatchConsumer(consumer)
	return consumer
}

func (p *process) connectInProcess(ctx context.Context) (message.Publisher, error) {
	transport, err := clicks.NewInProcess(ctx)
	if err != nil {
		return nil, err
	}
	consumer := p.newConsumer(transport)
	p.jobs = append(p.jobs, func(ctx context.Context) { transport.Deliver(ctx, consumer.Consume) })
	return transport, nil
}

// addSpool finds the folder for the clicks that a stop leaves unpublished.
func (p *process) addSpool(context.Context) error {
	p.spool = clickspool.New(p.settings.DataDir, p.ledger.ID)
	return nil
}

func (p *process) addClickStream(context.Context) (err error) {
	admit := p.monitor.Admission(p.settings.clickStreamKind())
	p.clickStream, err = openClickStream(p.settings, p.ledger, admit, p.logger, &p.opened)
	return err
}

// clickStreamKind says as which store the Redis that carries clicks is checked.
func (s Settings) clickStreamKind() recovery.Kind {
	if s.ClickStream == "" {
		return recovery.Resolution
	}
	return recovery.ClickStream
}

func (p *process) connectClickStream(ctx context.Context) (message.Publisher, error) {
	stream := p.clickStream
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	if stream.WarnOfEviction(ctx); p.settings.Roles.Worker {
		consumer := p.newConsumer(stream)
		p.metrics.WatchClickLag("stream", stream.Lag)
		p.jobs = append(p.jobs, func(ctx context.Context) { stream.Deliver(ctx, consumer.Consume) })
	}
	return stream, nil
}

// openClickStream uses a client of its own, so that large batches and blocking reads never hold up a visit's lookup.
func openClickStream(
	settings Settings, ledger domain.Ledger, admit func(context.Context) error, logger *slog.Logger, opened *closers,
) (*redisstream.Stream, error) {
	flag := "--click-stream"
	if settings.ClickStream == "" {
		flag = "--redis"
	}
	client, err := openRedis(flag, settings.clickStream(), admit, logger)
	if err != nil {
		return nil, err
	}
	opened.add(client)
	return redisstream.New(client, ledger, int64(settings.ClickStreamMB)<<20, logger)
}

// runRecorder publishes clicks until flush is called. That waits a while for the last of them,
// keeps the rest on disk for the next start, and fails if any are lost.
func (p *process) runRecorder(ctx context.Context) (flush func() error) {
	publishing, abandon := context.WithCancel(ctx)
	stop := make(chan struct{})
	left := make(chan []clicks.Batch, 1)
	go func() { left <- p.recorder.Run(publishing, stop) }()
	return func() error {
		defer abandon()
		close(stop)
		deadline := time.AfterFunc(flushTimeout, abandon)
		defer deadline.Stop()
		unpublished := <-left
		if len(unpublished) == 0 {
			return nil
		}
		if err := p.spool.Keep(unpublished); err != nil {
			return fmt.Errorf(
				"up to %d clicks are lost, because they could be neither published nor kept in --data-dir: %w",
				p.recorder.Waiting(), err,
			)
		}
		p.logger.WarnContext(ctx, "clicks that could not be published are kept for the next start",
			"clicks", p.recorder.Waiting(), "folder", p.spool.Dir())
		return nil
	}
}

// WithClickStream opens the click stream beside any running serve.
func WithClickStream(
	ctx context.Context, settings Settings, logger *slog.Logger, use func(*redisstream.Stream) error,
) (err error) {
	if settings.clickStream() == "" {
		return errors.New(
			"there is a poison queue only when clicks go through Redis; pass the same --redis or --click-stream as to serve",
		)
	}
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	settings.Clicks = "on" // The queue outlasts the counting of clicks.
	_, survey, err := openExistingLog(ctx, settings, []recovery.Kind{settings.clickStreamKind()}, logger, &opened)
	if err == nil {
		err = survey.Problem(recovery.ErrUnreachable)
	}
	if err != nil {
		return err
	}
	stream, err := openClickStream(settings, survey.Ledger, nil, logger, &opened)
	if err != nil {
		return err
	}
	return use(stream)
}
