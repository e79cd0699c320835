package simulation

import (
	"context"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

// TestTheChecksCatchABrokenGuarantee breaks the wiring of every process. A defect needs the right faults to show, so
// seeds are tried until one catches it. About one seed in six shows the rarest, so 200 misses would be no accident.
func TestTheChecksCatchABrokenGuarantee(t *testing.T) {
	const seeds = 200
	for name, broken := range map[string]struct {
		defect defect
		breach breach
	}{
		"a watermark that moves without a read of the log": {blindWatermark, lateRedirect},
		"heads and streams read from a lagging standby":    {readsFromStandby, false404},
		"an acknowledgement before the commit":             {earlyAcknowledgement, commandLost},
		"no guard against a rewind":                        {noGuard, codeIssuedTwice},
	} {
		t.Run(name, func(t *testing.T) {
			for seed := uint64(1); seed <= seeds; seed++ {
				if simulate(t, seed, broken.defect).found(broken.breach) {
					t.Logf("seed %d shows that %s", seed, broken.breach)
					return
				}
			}
			t.Errorf("none of %d seeds shows that %s", seeds, broken.breach)
		})
	}
}

func blindWatermark(_ *machine, wired *wiring) {
	p := wired.process
	p.jobs = append(p.jobs, func(ctx context.Context) {
		for sleep(ctx, poll) {
			p.resolver.MarkCurrent(time.Now())
		}
	})
}

func readsFromStandby(m *machine, wired *wiring) { wired.resolverLog = laggingLog{&m.world.standby} }

// A laggingLog passes a standby off as the primary.
type laggingLog struct {
	standby *standby
}

func (l laggingLog) Head(context.Context) (eventstore.Position, error) {
	return eventstore.Position{Commit: uint64(len(l.standby.read()))}, nil
}

func (l laggingLog) ReadRange(
	_ context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) (found []eventstore.Record, _ error) {
	for _, record := range l.standby.read() {
		if record.Stream == stream && record.Revision >= from && len(found) < limit {
			found = append(found, record)
		}
	}
	return found, nil
}

func earlyAcknowledgement(_ *machine, wired *wiring) { wired.log = writeBehind{wired.log} }

// writeBehind answers the append of a new link at once, and sends it afterwards.
type writeBehind struct {
	eventstore.Store
}

func (s writeBehind) Append(
	ctx context.Context, stream eventstore.Stream, expected domain.Revision, records ...eventstore.Record,
) (eventstore.Position, error) {
	if _, issues := records[0].IssuedLink(); !issues {
		return s.Store.Append(ctx, stream, expected, records...)
	}
	go func() { _, _ = s.Store.Append(context.WithoutCancel(ctx), stream, expected, records...) }()
	return eventstore.Position{}, nil
}

// noGuard leaves the guard and the monitor out, so that a running process never learns of a rewind or a promotion.
func noGuard(_ *machine, wired *wiring) {
	wired.log = neverPromoted{wired.unguarded}
	wired.resolverLog = wired.unguarded
	wired.onRewind = func(eventstore.Bookmark) {}
	wired.process.jobs = nil
}

type neverPromoted struct {
	eventstore.Store
}

func (neverPromoted) Promotions(context.Context) (int64, error) { return 0, nil }
