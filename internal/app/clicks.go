package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/ThreeDotsLabs/watermill/pubsub/gochannel"

	"linkledger/clickhouse"
	"linkledger/clicks"
	"linkledger/clicks/enrich"
	"linkledger/clicks/redisstream"
	sqliteclicks "linkledger/clicks/sqlite"
	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/workers"
)

const (
	clickBuffer = 100_000
	// flushTimeout is how long a shutdown waits for the last clicks to be published.
	flushTimeout = 8 * time.Second
)

func (p *process) addClickStore(ctx context.Context) error {
	if p.settings.ClickHouse == "" {
		store, err := sqliteclicks.Open(ctx, filepath.Join(p.settings.DataDir, "clicks.db"))
		if err != nil {
			return err
		}
		p.opened.add(store)
		p.clickStore = store
	} else {
		db, err := clickhouse.Open(p.settings.ClickHouse)
		if err != nil {
			return fmt.Errorf("--clickhouse: %w", err)
		}
		p.opened.add(db)
		if p.clickStore = db; p.settings.Roles.Worker {
			p.follow(analyticsName, unhinted{p.log}, db.Links(p.ledger.Epoch, p.log, true))
		}
	}
	if p.settings.Roles.Worker {
		p.jobs = append(p.jobs, workers.RollUp{Store: p.clickStore, Keep: time.Duration(p.settings.ClickRetention), Logger: p.logger}.Run)
	}
	return nil
}

// An unhinted log is only polled, so that a follower which is in no hurry takes a few large batches and not one for every event.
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
	if err != nil || !p.settings.Roles.Redirect {
		return err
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
	// Waiting for each acknowledgement is the back pressure: without it, every queued message is a goroutine.
	channel := gochannel.NewGoChannel(gochannel.Config{BlockPublishUntilSubscriberAck: true}, nil)
	// The subscription comes before any click, because a message that nobody is subscribed to is discarded.
	messages, err := channel.Subscribe(context.WithoutCancel(ctx), clicks.Topic)
	consumer := p.newConsumer(channel)
	p.jobs = append(p.jobs, func(ctx context.Context) {
		context.AfterFunc(ctx, func() { _ = channel.Close() }) // It never fails.
		consumer.Consume(ctx, messages)
	})
	return channel, err
}

func (p *process) addClickStream(ctx context.Context) (err error) {
	p.clickStream, err = openClickStream(ctx, p.settings, p.log, p.logger, &p.opened)
	return err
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
	ctx context.Context, settings Settings, log eventstore.StreamReader, logger *slog.Logger, opened *closers,
) (*redisstream.Stream, error) {
	ledger, err := eventstore.LoadLedger(ctx, log)
	if err != nil {
		return nil, err
	}
	flag := "--click-stream"
	if settings.ClickStream == "" {
		flag = "--redis"
	}
	client, err := openRedis(flag, settings.clickStream(), logger)
	if err != nil {
		return nil, err
	}
	opened.add(client)
	return redisstream.New(client, ledger, int64(settings.ClickStreamMB)<<20, logger)
}

func (p *process) clickQueries() *clicks.Queries {
	if p.clickStore == nil {
		return nil
	}
	return &clicks.Queries{Store: p.clickStore, LoadLink: func(ctx context.Context, code domain.Code) (domain.Link, error) {
		return eventstore.LoadLink(ctx, p.log, code)
	}}
}

// runRecorder publishes clicks until flush is called, which waits a while for the last of them.
func runRecorder(ctx context.Context, recorder *clicks.Recorder, logger *slog.Logger) (flush func()) {
	stop, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		recorder.Run(ctx, stop)
	}()
	return func() {
		close(stop)
		select {
		case <-done:
		case <-time.After(flushTimeout):
			logger.ErrorContext(ctx, "stopping with clicks that could not be published", "clicks", recorder.Waiting())
		}
	}
}

// WithClickStream opens the click stream beside any running serve.
func WithClickStream(ctx context.Context, settings Settings, logger *slog.Logger, use func(*redisstream.Stream) error) (err error) {
	if settings.clickStream() == "" {
		return errors.New("there is a poison queue only when clicks go through Redis; pass the same --redis or --click-stream as to serve")
	}
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	log, _, err := openExistingLog(ctx, settings, logger, &opened)
	if err != nil {
		return err
	}
	stream, err := openClickStream(ctx, settings, log, logger, &opened)
	if err != nil {
		return err
	}
	return use(stream)
}
