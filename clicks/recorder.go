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
	// refusedMark is the metadata key that marks a message of refused visits.
	refusedMark = "refused"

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

// IsRefusedVisits reports whether a message that is being published holds refused visits, which must give way to
// clicks.
func IsRefusedVisits(msg *message.Message) bool { return msg.Metadata.Get(refusedMark) != "" }

// RecorderConfig is what a Recorder needs.
type RecorderConfig struct {
	// Capacity is how many visits it holds, besides those that it is publishing.
	Capacity  int
	Enricher  Enricher
	Publisher message.Publisher
	Logger    *slog.Logger
}

// A Recorder takes visits from requests without ever making them wait, and publishes them as batches of clicks.
// Refused visits have one to themselves, so that a flood of them takes no click's place.
type Recorder struct {
	Counts RecorderCounts

	config RecorderConfig
	// visitors is nil in a Recorder of refused visits.
	visitors *visitorHasher
	// due is signalled when a whole batch is waiting.
	due    chan struct{}
	oldest atomic.Pointer[time.Time]

	// These save allocations: clicks is reused for each batch, and spare is swapped with buffer at each flush.
	clicks []Click
	spare  []Visit

	mu     sync.Mutex
	buffer []Visit
}

// NewRecorder makes a Recorder of clicks.
func NewRecorder(config RecorderConfig, keys KeyStore) *Recorder {
	visitors := &visitorHasher{store: keys, logger: config.Logger, keys: map[int64]*dayKey{}}
	return &Recorder{config: config, visitors: visitors, due: make(chan struct{}, 1)}
}

// NewRefusalRecorder makes a Recorder of refused visits.
func NewRefusalRecorder(config RecorderConfig) *Recorder {
	return &Recorder{config: config, due: make(chan struct{}, 1)}
}

func (r *Recorder) isForRefusals() bool { return r.visitors == nil }

// Record keeps a visit, or drops it and counts the drop if the buffer is full.
func (r *Recorder) Record(visit Visit) {
	r.Counts.Served.Add(1)
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.buffer) >= r.config.Capacity {
		r.Counts.BufferFull.Add(1)
		return
	}
	r.buffer = append(r.buffer, visit)
	if len(r.buffer) == maxBatch {
		select {
		case r.due <- struct{}{}:
		default:
		}
	}
}

// A Batch is clicks as Encode packs them. It holds no personal data, and counts once however often it is published.
type Batch []byte

// Run publishes until stop is closed, and then once more. If the context ends first, it returns at once with the
// batches that are not known to have been published.
func (r *Recorder) Run(ctx context.Context, stop <-chan struct{}) (unpublished []Batch) {
	ticker := time.NewTicker(flushInterval)
	defer ticker.Stop()
	for stopping := false; !stopping; {
		select {
		case <-ticker.C:
		case <-r.due:
		case <-stop:
			stopping = true
		case <-ctx.Done():
			stopping = true
		}
		unpublished = append(unpublished, r.flush(ctx)...)
	}
	return unpublished
}

// flush empties the buffer. It gives the batches that the end of the context kept it from publishing.
func (r *Recorder) flush(ctx context.Context) (unpublished []Batch) {
	if !r.isForRefusals() {
		now := time.Now()
		r.visitors.shareIfDue(ctx, now)
		// Not sooner, since visits that an outage has held up still need their day's key.
		defer r.visitors.forgetExpired(now)
	}
	r.mu.Lock()
	visits := r.buffer
	r.buffer = r.spare
	r.mu.Unlock()
	for part := range slices.Chunk(visits, maxBatch) {
		r.oldest.Store(new(part[0].Time))
		batch := r.batchOf(part)
		if err := r.publish(ctx, batch, uint64(len(part))); err != nil {
			unpublished = append(unpublished, batch)
		}
	}
	r.oldest.Store(nil)
	clear(visits) // so that addresses and user agents do not linger in memory
	r.spare = visits[:0]
	return unpublished
}

func (r *Recorder) batchOf(visits []Visit) Batch {
	// The IDs in a batch share one random UUID, whose last two bytes are replaced by each click's index.
	// That leaves 106 random bits, and the IDs sort and compress well.
	id := uuid.New()
	r.clicks = r.clicks[:0]
	for i := range visits {
		v := &visits[i]
		binary.BigEndian.PutUint16(id[14:], uint16(i))
		click := Click{
			ID:       id,
			Code:     v.Code,
			Owner:    v.Owner,
			Revision: v.Revision,
			Time:     v.Time,
			Audience: r.config.Enricher.Enrich(*v),
			Outcome:  v.Outcome,
		}
		if !r.isForRefusals() && !click.Bot {
			click.Visitor = r.visitors.idOf(v)
		}
		r.clicks = append(r.clicks, click)
	}
	return Encode(r.clicks)
}

// publish fails only when the context ends. It then does not wait for a publisher that is stuck.
func (r *Recorder) publish(ctx context.Context, batch Batch, clicks uint64) error {
	id := uuid.NewString()
	uncertain := false
	try := func(ctx context.Context) error {
		msg := message.NewMessageWithContext(ctx, id, message.Payload(batch))
		if r.isForRefusals() {
			msg.Metadata.Set(refusedMark, "true")
		}
		err := r.config.Publisher.Publish(Topic, msg)
		switch {
		case err == nil:
			r.Counts.Published.Add(clicks)
		case errors.Is(err, ErrFull) && !uncertain:
			r.Counts.StreamFull.Add(clicks)
			return nil
		}
		// An earlier try may have arrived, so from here on the batch cannot honestly be counted as dropped.
		uncertain = true
		return err
	}
	done := make(chan error, 1)
	go func() { done <- keepTrying(ctx, r.config.Logger, "publishing clicks", publishTimeout, try) }()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Waiting counts the clicks that are neither published nor dropped.
func (r *Recorder) Waiting() uint64 {
	settled := r.Counts.Published.Load() + r.Dropped()
	return r.Counts.Served.Load() - settled
}

// Dropped counts the clicks for which there was no room.
func (r *Recorder) Dropped() uint64 { return r.Counts.BufferFull.Load() + r.Counts.StreamFull.Load() }

// HoldsClicks is a Backlog: it reports whether publishing is further behind than usual.
func (r *Recorder) HoldsClicks(context.Context) bool { return r.Lag() > UsualLag }

// Lag is the age of the oldest click being published, or zero between batches.
func (r *Recorder) Lag() time.Duration {
	if oldest := r.oldest.Load(); oldest != nil {
		return time.Since(*oldest)
	}
	return 0
}
