package clicks

import (
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/google/uuid"
)

const (
	// Topic carries batches of clicks.
	Topic = "clicks"
	// PoisonTopic carries the messages that could not be read.
	PoisonTopic = "poison"

	// flushInterval leaves time to publish, so that a killed process loses under a second of clicks.
	flushInterval  = 400 * time.Millisecond
	maxBatch       = 10_000
	publishTimeout = 5 * time.Second
)

// ErrFull is what a publisher returns when its transport is at its size cap.
var ErrFull = errors.New("the click stream is full")

// RecorderCounts accounts for every click: those served are published, dropped, or still waiting.
type RecorderCounts struct {
	Served, Published, BufferFull, StreamFull atomic.Uint64
}

// A Recorder takes visits from requests without ever making them wait, and publishes them as batches of clicks.
type Recorder struct {
	Counts RecorderCounts

	enricher  Enricher
	publisher message.Publisher
	logger    *slog.Logger
	capacity  int
	// due is signalled when a whole batch is waiting.
	due    chan struct{}
	oldest atomic.Pointer[time.Time]

	// clicks is reused for each batch.
	clicks []Click

	mu     sync.Mutex
	buffer []Visit
}

// NewRecorder makes a Recorder that holds up to capacity visits, besides those that it is publishing.
func NewRecorder(capacity int, enricher Enricher, publisher message.Publisher, logger *slog.Logger) *Recorder {
	return &Recorder{enricher: enricher, publisher: publisher, logger: logger, capacity: capacity, due: make(chan struct{}, 1)}
}

// Record keeps a visit, or drops it and counts the drop if the buffer is full.
func (r *Recorder) Record(visit Visit) {
	r.Counts.Served.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.buffer) >= r.capacity {
		r.Counts.BufferFull.Add(1)
		return
	}
	if r.buffer = append(r.buffer, visit); len(r.buffer) == maxBatch {
		select {
		case r.due <- struct{}{}:
		default:
		}
	}
}

// Run publishes until stop is closed, and then once more. Ending the context abandons what is left.
func (r *Recorder) Run(ctx context.Context, stop <-chan struct{}) {
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	var spare []Visit
	for stopping := false; !stopping && ctx.Err() == nil; {
		select {
		case <-ticker.C:
		case <-r.due:
		case <-stop:
			stopping = true
		case <-ctx.Done():
		}
		r.mu.Lock()
		visits := r.buffer
		r.buffer = spare
		r.mu.Unlock()
		for part := range slices.Chunk(visits, maxBatch) {
			r.oldest.Store(new(part[0].Time))
			r.publish(ctx, part)
		}
		r.oldest.Store(nil)
		clear(visits) // so that addresses and user agents do not linger in memory
		spare = visits[:0]
	}
}

func (r *Recorder) publish(ctx context.Context, visits []Visit) {
	// A batch's IDs are one random UUID that ends in their number. That leaves 106 random bits, and sorts and compresses well.
	clicks, next := r.clicks[:0], uuid.New()
	for i := range visits {
		v := &visits[i]
		binary.BigEndian.PutUint16(next[14:], uint16(i))
		clicks = append(clicks, Click{ID: next, Code: v.Code, Owner: v.Owner, Revision: v.Revision, Time: v.Time, Audience: r.enricher.Enrich(*v)})
	}
	r.clicks = clicks
	id, payload, uncertain := uuid.NewString(), Encode(clicks), false
	_ = persist(ctx, r.logger, "publishing clicks", publishTimeout, func(ctx context.Context) error {
		err := r.publisher.Publish(Topic, message.NewMessageWithContext(ctx, id, payload))
		switch {
		case err == nil:
			r.Counts.Published.Add(uint64(len(clicks)))
		case errors.Is(err, ErrFull) && !uncertain:
			r.Counts.StreamFull.Add(uint64(len(clicks)))
			return nil
		}
		// An earlier try may have arrived, so from here on the batch cannot honestly be counted as dropped.
		uncertain = true
		return err
	}) // It fails only when abandoned, and Waiting then shows what was lost.
}

// Waiting counts the clicks that are neither published nor dropped.
func (r *Recorder) Waiting() uint64 {
	settled := r.Counts.Published.Load() + r.Counts.BufferFull.Load() + r.Counts.StreamFull.Load()
	return r.Counts.Served.Load() - settled
}

// Lag is the age of the oldest click being published, or zero between batches.
func (r *Recorder) Lag() time.Duration {
	if oldest := r.oldest.Load(); oldest != nil {
		return time.Since(*oldest)
	}
	return 0
}
