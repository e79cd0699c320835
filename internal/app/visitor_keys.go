package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"linkledger/clicks"
	"linkledger/clicks/kafka"
	"linkledger/clicks/redisstream"
	"linkledger/internal/datadir/visitorkeys"
	"linkledger/internal/jobs"
	"linkledger/internal/recovery"
)

// keyPlaceInterval is how often a process checks that the others still keep the visitors' key where it does.
const keyPlaceInterval = 30 * time.Second

func (s Settings) recordsClicks() bool { return s.countsClicks() && s.Roles.Redirect }

// visitorKeys gives a place that is shared by every process whose clicks end in the same store.
func (b *builder) visitorKeys(ctx context.Context, log servedLog, pipeline clickPipeline) (clicks.KeyStore, error) {
	switch stream := pipeline.stream.(type) {
	case *redisstream.Stream:
		return stream, nil
	case *kafka.Stream:
		return b.visitorKeysBesideKafka(ctx, log, stream)
	}
	if pipeline.clickHouse != nil {
		return pipeline.clickHouse, nil
	}
	return visitorkeys.Folder(b.settings.dir().VisitorKeys()), nil
}

// visitorKeysBesideKafka gives another place than Kafka, which cannot be made to destroy a key on time.
func (b *builder) visitorKeysBesideKafka(
	ctx context.Context, log servedLog, stream *kafka.Stream,
) (clicks.KeyStore, error) {
	place, err := b.settings.visitorKeyPlace(stream.Address())
	if err != nil {
		return nil, err
	}
	if err := b.agreeOnKeyPlace(ctx, stream, place); err != nil {
		return nil, err
	}
	switch place {
	case kafka.KeyInRedis:
		client, err := b.openRedis(recovery.Resolution, log.monitor)
		if err != nil {
			return nil, err
		}
		return redisstream.New(client, log.ledger, 0, b.logger) // Only its ShareKey is used.
	case kafka.KeyInClickHouse:
		db, err := b.OpenClickHouse()
		if err != nil {
			return nil, err
		}
		db.CheckBeforeUse(log.monitor.ConnectionCheck(recovery.ClickStore))
		return db, nil
	default:
		return visitorkeys.Folder(b.settings.dir().VisitorKeys()), nil
	}
}

// agreeOnKeyPlace fails if other processes keep the visitors' key in another place. Kafka may be down now, and the
// place may be changed later, so a job goes on asking. By then the process is serving, and a difference is only logged.
func (b *builder) agreeOnKeyPlace(ctx context.Context, stream *kafka.Stream, place kafka.KeyPlace) error {
	if b.settings.EventStore == "" {
		return nil // The SQLite log has only one process.
	}
	agree := func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, slowProbeTimeout)
		defer cancel()
		return stream.AgreeOnKeyPlace(ctx, place)
	}
	if err := agree(ctx); errors.Is(err, kafka.ErrOtherKeyPlace) {
		return flagError("--click-stream", err)
	}
	b.addJobs(func(ctx context.Context) {
		jobs.Repeat(ctx, b.logger, "agreeing on the place of the visitors' key", keyPlaceInterval, agree)
	})
	return nil
}

// visitorKeyPlace gives the place that a Kafka address names, or else the first that the process has.
func (s Settings) visitorKeyPlace(address kafka.Address) (kafka.KeyPlace, error) {
	has := map[kafka.KeyPlace]bool{
		kafka.KeyInRedis:      s.Redis != "",
		kafka.KeyInClickHouse: s.ClickHouse != "",
		kafka.KeyInFolder:     s.usesSQLiteClicks(),
	}
	if named := address.KeyPlace; named != "" {
		if !has[named] {
			return "", fmt.Errorf("--click-stream has visitor-key=%s, which this process lacks: "+
				"redis needs --redis, clickhouse needs --clickhouse, and folder the SQLite click store", named)
		}
		return named, nil
	}
	for _, place := range kafka.KeyPlaces() {
		if has[place] {
			return place, nil
		}
	}
	return "", errors.New("with Kafka as --click-stream, a redirect process needs --redis or --clickhouse, " +
		"to share the key that counts visitors; that key is never written to Kafka")
}

// sharesVisitorKeyInClickHouse reports whether a process needs ClickHouse even though Kafka takes its clicks.
func (s Settings) sharesVisitorKeyInClickHouse() bool {
	if !s.usesKafka() || !s.recordsClicks() {
		return false
	}
	// What is wrong with the settings is reported by checkKafka.
	address, _ := s.kafkaAddress()
	place, _ := s.visitorKeyPlace(address)
	return place == kafka.KeyInClickHouse
}
