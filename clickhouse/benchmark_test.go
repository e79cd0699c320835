package clickhouse

import (
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/clicks/redisstream"
	"linkledger/clicks/storetest"
	"linkledger/domain"
	"linkledger/internal/testing/services"
)

// sampleClick makes click i of total, over 30 days. One in five is of the link viral, and the rest are of 10,000
// others.
func sampleClick(random *rand.Rand, i, total int) clicks.Click {
	const month = 30 * 24 * time.Hour
	click := clicks.Click{
		ID: uuid.New(), Code: domain.Code(fmt.Sprint("link", random.IntN(10_000))), Owner: "shop",
		Time:    time.Now().Add(-month + month/time.Duration(total)*time.Duration(i)).UTC().Truncate(time.Millisecond),
		Visitor: clicks.VisitorID(random.Uint64()), Audience: storetest.SampleAudience(random),
	}
	if i%5 == 0 {
		click.Code = "viral"
	}
	return click
}

// BenchmarkTenMillionClicks encodes clicks, carries them through Redis and stores them, all at once, and then asks for
// a link's statistics.
func BenchmarkTenMillionClicks(b *testing.B) {
	const total, batchSize = 10_000_000, 10_000
	server, logger := services.StartClickHouse(b), slog.New(slog.DiscardHandler)
	db := open(b, server.URL)
	stream, err := redisstream.New(services.StartRedis(b).Client, domain.Ledger{ID: "log"}, 512<<20, logger)
	check(b, err)
	consumer := &clicks.Consumer{Store: db, Poison: stream, Logger: logger}
	ctx, stop := context.WithTimeout(b.Context(), 8*time.Minute)
	var working sync.WaitGroup
	defer working.Wait()
	defer stop()
	working.Go(func() { stream.Deliver(ctx, consumer.Consume) })

	began, random := time.Now(), rand.New(rand.NewPCG(1, 2))
	awaitStored := func(count int) {
		for ; int(consumer.Counts.Stored.Load()) < count; time.Sleep(5 * time.Millisecond) {
			check(b, ctx.Err())
		}
	}
	for first := 0; first < total; first += batchSize {
		batch := make([]clicks.Click, batchSize)
		for i := range batch {
			batch[i] = sampleClick(random, first+i, total)
		}
		payload := clicks.Encode(batch)
		awaitStored(first - 20*batchSize)
		check(b, stream.Publish(clicks.Topic, message.NewMessage("id", payload)))
	}
	awaitStored(total)
	stored := total / time.Since(began).Seconds()
	if got := server.Query("SELECT count() FROM clicks"); got != fmt.Sprint(total) {
		b.Fatalf("%s clicks were stored", got)
	}

	check(b, db.Summarise(ctx, time.Now()))
	period, err := clicks.ParsePeriod("", "", "Asia/Tokyo")
	check(b, err)
	var took []time.Duration
	for b.Loop() {
		began := time.Now()
		stats, err := clicks.Reader{Store: db}.Stats(ctx, clicks.Scope{Code: "viral", Period: period},
			storetest.IgnoreVersions)
		if took = append(took, time.Since(began)); err != nil || stats.Clicks != total/5 {
			b.Fatalf("got %d clicks, %v", stats.Clicks, err)
		}
	}
	began = time.Now()
	_, err = clicks.Reader{Store: db}.Stats(ctx, clicks.Scope{Owner: "shop", Period: period}, storetest.IgnoreVersions)
	check(b, err)
	b.ReportMetric(time.Since(began).Seconds()*1000, "owner-ms")
	began = time.Now()
	server.Query("SELECT toDate(time), count() FROM clicks WHERE code = 'viral' GROUP BY 1")
	b.ReportMetric(time.Since(began).Seconds()*1000, "plain-count-ms")
	slices.Sort(took)
	b.ReportMetric(stored, "clicks-stored/s")
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "stats-p50-ms")
	b.ReportMetric(took[len(took)-1].Seconds()*1000, "stats-max-ms")
}
