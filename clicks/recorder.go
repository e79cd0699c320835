package clicks

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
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
	Capacity int
	// BatchSize is how many visits are published without waiting for the flush interval. While the publisher is
	// behind, batches grow to maxBatch, which is also what zero means.
	BatchSize int
	Enricher  Enricher
	Publisher message.Publisher
	Logger    *slog.Logger
}

// A Recorder takes visits from requests without ever making them wait, and publishes them as batches of clicks.
// It turns each into a click at once, so that it never holds an address or a header.
// Refused visits have one to themselves, so that a flood of them takes no click's place.
type Recorder struct {
	Counts RecorderCounts

	config RecorderConfig
	// visitors is nil in a Recorder of refused visits.
	visitors *visitorHasher
	// due is signalled when a whole batch is waiting.
	due    chan struct{}
	oldest atomic.Pointer[time.Time]

	mu sync.Mutex
	// Only the last batch in buffer has room for more. held counts the clicks in them all.
	buffer []*openBatch
	held   int
}

// NewRecorder makes a Recorder of clicks. It waits briefly to agree on the day's key, which the first click needs.
func NewRecorder(ctx context.Context, config RecorderConfig, keys KeyStore) *Recorder {
	r := newRecorder(config)
	r.visitors = &visitorHasher{store: keys, logger: config.Logger, keys: map[int64]*dayKey{}}
	r.visitors.renewKeys(ctx)
	return r
}

// NewRefusalRecorder makes a Recorder of refused visits.
func NewRefusalRecorder(config RecorderConfig) *Recorder { return newRecorder(config) }

func newRecorder(config RecorderConfig) *Recorder {
	config.BatchSize = cmp.Or(config.BatchSize, maxBatch)
	return &Recorder{config: config, due: make(chan struct{}, 1)}
}

func (r *Recorder) isForRefusals() bool { return r.visitors == nil }

// Record keeps a visit's click, or drops it and counts the drop if the buffer is full.
func (r *Recorder) Record(visit Visit) {
	r.Counts.Served.Add(1)
	click := Click{
		Code:     visit.Code,
		Owner:    visit.Owner,
		Revision: visit.Revision,
		Time:     visit.Time,
		Audience: r.config.Enricher.Enrich(visit),
		Outcome:  visit.Outcome,
	}
	if !r.isForRefusals() && !click.Bot {
		click.Visitor = r.visitors.idOf(&visit)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.held >= r.config.Capacity {
		r.Counts.BufferFull.Add(1)
		return
	}
	if r.held%maxBatch == 0 {
		r.buffer = append(r.buffer, newOpenBatch(click.Time))
	}
	r.buffer[len(r.buffer)-1].add(&click)
	r.held++
	if r.held == r.config.BatchSize {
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
	if !r.isForRefusals() {
		stopRenewing := r.visitors.keepRenewing(ctx)
		defer stopRenewing()
	}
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
	r.mu.Lock()
	taken := r.buffer
	r.buffer = nil
	r.held = 0
	r.mu.Unlock()
	for _, open := range taken {
		r.oldest.Store(&open.began)
		batch := Batch(open.clicks.batch())
		if err := r.publish(ctx, batch, uint64(open.clicks.count)); err != nil {
			unpublished = append(unpublished, batch)
		}
	}
	r.oldest.Store(nil)
	return unpublished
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
