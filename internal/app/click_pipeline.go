package app

import (
	"context"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clickhouse"
	"linkledger/clicks"
	"linkledger/clicks/enrich"
	"linkledger/clicks/kafka"
	"linkledger/domain"
	"linkledger/internal/datadir/clickspool"
	"linkledger/internal/jobs"
	"linkledger/internal/jobs/clickmove"
	"linkledger/internal/recovery"
)

const (
	clickBuffer   = 100_000
	refusalBuffer = 20_000
	// sqliteBatch is small, because storing a batch in this process holds up visits. ClickHouse wants large ones.
	sqliteBatch = 1000
	// spoolInterval is how often a process looks for clicks that it, or another in the same folder, left at a stop.
	spoolInterval = time.Second
)

// A clickPipeline is this process's share of the way from a visit to the click store. With --clicks=off it has only
// the enricher, which targets and visit limits need too.
type clickPipeline struct {
	// enricher, recorder and refusals are nil without the redirect role.
	enricher *enrich.Enricher
	recorder *clicks.Recorder
	refusals *clicks.Recorder
	spool    clickspool.Spool
	// stream is nil if clicks stay in the process.
	stream clicks.Stream
	// store is nil in a process that only passes its clicks on.
	store clickmove.WatchedStore
	// clickHouse is the store, if that is ClickHouse.
	clickHouse *clickhouse.Database
}

func (b *builder) newClickPipeline(ctx context.Context, log servedLog) (pipeline clickPipeline, err error) {
	s := b.settings
	if s.Roles.Redirect {
		if pipeline.enricher, err = enrich.New(s.GeoIP); err != nil {
			return pipeline, flagError("--geoip", err)
		}
	}
	if !s.countsClicks() {
		return pipeline, nil
	}
	pipeline.spool = clickspool.New(s.DataDir, log.ledger.ID)
	if s.hasClickStream() {
		if pipeline.stream, err = b.openStream(log.ledger, log.monitor); err != nil {
			return pipeline, err
		}
	}
	if s.needsClickStore() {
		if pipeline.store, pipeline.clickHouse, err = b.openClickStore(ctx, log); err != nil {
			return pipeline, err
		}
	}
	if !s.Roles.Redirect && !s.Roles.Worker {
		return pipeline, nil
	}
	publisher, err := b.newClickTransport(ctx, pipeline.stream, pipeline.store)
	if err != nil {
		return pipeline, err
	}
	publishSpool := func(ctx context.Context) error { return pipeline.spool.Publish(ctx, publisher) }
	b.addJobs(func(ctx context.Context) {
		jobs.Repeat(ctx, b.logger, "publishing the clicks that a stop left", spoolInterval, publishSpool)
	})
	if !s.Roles.Redirect {
		return pipeline, nil
	}
	recording := clicks.RecorderConfig{
		Capacity: clickBuffer, Enricher: pipeline.enricher, Publisher: publisher, Logger: b.logger,
	}
	if pipeline.stream == nil && pipeline.clickHouse == nil {
		recording.BatchSize = sqliteBatch
	}
	keys, err := b.visitorKeys(ctx, log, pipeline)
	if err != nil {
		return pipeline, err
	}
	pipeline.recorder = clicks.NewRecorder(ctx, recording, keys)
	recording.Capacity = refusalBuffer
	pipeline.refusals = clicks.NewRefusalRecorder(recording)
	b.metrics.WatchRecorder(pipeline.recorder)
	b.metrics.WatchRefusals(pipeline.refusals)
	return pipeline, nil
}

// openStream opens the click stream, in Redis or in Kafka. The monitor is nil outside a serving process.
func (in *installation) openStream(ledger domain.Ledger, monitor *recovery.Monitor) (clicks.Stream, error) {
	if in.settings.usesKafka() {
		return in.openKafkaStream(ledger, monitor)
	}
	return in.openClickStream(ledger, monitor)
}

// openClickStore gives the click store. If that is ClickHouse it also gives the database, and has a worker fill its
// link views.
func (b *builder) openClickStore(
	ctx context.Context, log servedLog,
) (clickmove.WatchedStore, *clickhouse.Database, error) {
	if b.settings.ClickHouse == "" {
		store, err := b.openClickFile(ctx)
		if err == nil && log.disk.reserve != nil {
			store.CheckRoom = log.disk.reserve.CheckRoom
		}
		return store, nil, err
	}
	db, err := b.OpenClickHouse()
	if err != nil {
		return nil, nil, err
	}
	db.CheckBeforeUse(log.monitor.ConnectionCheck(recovery.ClickStore))
	if b.settings.Roles.Worker {
		b.follow(analyticsName, polledLog{log.guard}, db.Links(log.ledger.Epoch, log.guard, true))
	}
	return db, db, nil
}

// newClickTransport gives what clicks are published to, and adds the job that delivers them to the store.
// With a stream, that is a worker's job. With none, each process stores its own clicks.
func (b *builder) newClickTransport(
	ctx context.Context, stream clicks.Stream, store clickmove.WatchedStore,
) (message.Publisher, error) {
	if stream == nil {
		transport, err := clicks.NewInProcess(ctx)
		if err != nil {
			return nil, err
		}
		consumer := b.newConsumer(store, transport)
		b.addJobs(func(ctx context.Context) { transport.Deliver(ctx, consumer.Consume) })
		return transport, nil
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	stream.WarnOfEviction(ctx)
	if b.settings.Roles.Worker {
		consumer := b.newConsumer(store, stream)
		b.metrics.WatchClickLag("stream", stream.Lag)
		if inKafka, ok := stream.(*kafka.Stream); ok {
			b.metrics.WatchExpiredMessages(inKafka.Expired)
		}
		b.addJobs(func(ctx context.Context) { stream.Deliver(ctx, consumer.Consume) })
	}
	return stream, nil
}

func (b *builder) newConsumer(store clickmove.WatchedStore, poison message.Publisher) *clicks.Consumer {
	consumer := &clicks.Consumer{Store: store, Poison: poison, Logger: b.logger}
	b.metrics.WatchConsumer(consumer)
	return consumer
}
