package resolution

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

const budget = time.Minute

// A fixture is a resolver on a log in memory. Its tests run on synctest's clock, so that each race is staged exactly.
type fixture struct {
	*Resolver
	t        *testing.T
	followed int

	mu      sync.Mutex
	records []eventstore.Record
	streams map[eventstore.Stream][]eventstore.Record
	down    bool
	// gate, if set, holds each read back after it has taken its snapshot.
	gate chan struct{}
}

func scenario(t *testing.T, run func(*testing.T, *fixture)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{t: t, streams: map[eventstore.Stream][]eventstore.Record{}}
		f.Resolver = New(Config{Log: f, Budget: budget, CacheBytes: 1 << 20})
		run(t, f)
	})
}

func (f *fixture) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) ([]eventstore.Record, error) {
	f.mu.Lock()
	records := f.streams[stream]
	f.mu.Unlock()
	records = records[min(int(from), len(records)):]
	return records[:min(limit, len(records))], f.deliver(ctx)
}

func (f *fixture) ListLinks(ctx context.Context, after eventstore.LinkCursor, limit int) (eventstore.LinkPage, error) {
	f.mu.Lock()
	records := f.records[after.Position.Commit:]
	f.mu.Unlock()
	return eventstore.LinkPageOf(records[:min(limit, len(records))], limit), f.deliver(ctx)
}

func (f *fixture) Head(ctx context.Context) (eventstore.Position, error) {
	f.mu.Lock()
	head := eventstore.Position{Commit: uint64(len(f.records))}
	f.mu.Unlock()
	return head, f.deliver(ctx)
}

func (f *fixture) deliver(ctx context.Context) error {
	f.mu.Lock()
	gate, down := f.gate, f.down
	f.mu.Unlock()
	if gate != nil {
		select {
		case <-gate:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if down {
		return eventstore.ErrUnavailable
	}
	return nil
}

// hold stalls reads until the function that it returns is called.
func (f *fixture) hold() (release func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	gate := make(chan struct{})
	f.gate = gate
	return func() {
		f.mu.Lock()
		f.gate = nil
		f.mu.Unlock()
		close(gate)
	}
}

func (f *fixture) setDown(down bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.down = down
}

func (f *fixture) write(code domain.Code, event domain.Event) []eventstore.Record {
	f.mu.Lock()
	defer f.mu.Unlock()
	stream := eventstore.LinkStream(code)
	records := testlog.Encode(f.t, stream, domain.Revision(len(f.streams[stream])-1), event)
	records[0].Position.Commit = uint64(len(f.records) + 1)
	f.records, f.streams[stream] = append(f.records, records...), append(f.streams[stream], records...)
	return records
}

// follow does what the log's follower does once.
func (f *fixture) follow() {
	f.Observe(f.records[f.followed:])
	f.followed = len(f.records)
	f.MarkCurrent(time.Now())
}

// outcome resolves a code to a status, "absent" or "unknown".
func (f *fixture) outcome(code domain.Code) domain.Status {
	answer, err := f.Resolve(f.t.Context(), code)
	switch {
	case errors.Is(err, domain.ErrLinkNotFound):
		return "absent"
	case errors.Is(err, ErrUnknown):
		return "unknown"
	}
	return answer.Link.Status(time.Now())
}

func (f *fixture) expect(code domain.Code, want domain.Status) {
	f.t.Helper()
	if got := f.outcome(code); got != want {
		f.t.Errorf("%s is %s, want %s", code, got, want)
	}
	synctest.Wait()
}

// begin starts a visit and lets it get as far as it can.
func (f *fixture) begin(code domain.Code) <-chan domain.Status {
	outcome := make(chan domain.Status, 1)
	go func() { outcome <- f.outcome(code) }()
	synctest.Wait()
	return outcome
}

func (f *fixture) expectReads(want uint64) {
	f.t.Helper()
	if got := f.StoreReads(); got != want {
		f.t.Errorf("%d store reads, want %d", got, want)
	}
}
