package redisstream

import (
	"testing"
	"time"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
)

type noAudience struct{}

func (noAudience) Enrich(clicks.Visit) clicks.Audience { return clicks.Audience{} }

func TestAFloodOfRefusedVisitsLeavesTheStreamToClicks(t *testing.T) {
	const streamBytes, perFlush = 1 << 20, 500
	f := setUp(t, streamBytes)
	config := clicks.RecorderConfig{Capacity: perFlush, Enricher: noAudience{}, Publisher: f.Stream, Logger: f.logger}
	stopped := make(chan struct{})
	close(stopped)
	send := func(recorder *clicks.Recorder, flushes int, outcome clicks.Outcome) {
		for range flushes {
			for range perFlush {
				recorder.Record(clicks.Visit{Code: "menu", Time: time.Now(), Outcome: outcome})
			}
			recorder.Run(t.Context(), stopped)
		}
	}
	refusals, people := clicks.NewRefusalRecorder(config), clicks.NewRecorder(t.Context(), config, f.Stream)
	send(refusals, 100, clicks.Outcome{Refused: "blocked"}) // They alone would fill it.
	send(people, 40, clicks.Outcome{})                      // They need two thirds of it.
	if refusals.Counts.Published.Load() == 0 || refusals.Dropped() == 0 || people.Dropped() > 0 {
		t.Errorf("%d refused visits were published and %d dropped, and %d clicks dropped",
			refusals.Counts.Published.Load(), refusals.Dropped(), people.Dropped())
	}
}

func TestProcessesAgreeOnAKeyThatExpires(t *testing.T) {
	f := setUp(t, 1<<20)
	storetest.RunKeyStore(t, f.Stream, f.Stream)
	keys := f.redis.Keys("*visitor-key*")
	if len(keys) != 2 || f.redis.Client.TTL(t.Context(), keys[0]).Val() <= 0 {
		t.Errorf("the keys are %v, or do not expire", keys)
	}
}
