package recovery

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

func TestAGuardLetsNothingThroughAfterAnOutageThatLostItsOwnAppend(t *testing.T) {
	log, ledger := startedLog(t, "first")
	rewound := rewoundCopy(t, log, 2)
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	_, err := guard.Append(t.Context(), "link-menu", 0, testlog.Encode(t, "link-menu", 0, testlog.Blocked())...)
	check(t, err)

	check(t, log.Close())
	_, err = guard.ReadStream(t.Context(), "link-menu")
	if !errors.Is(err, eventstore.ErrUnavailable) || guard.Cause() != nil {
		t.Fatalf("an outage gave %v, and stopped the guard with %v", err, guard.Cause())
	}
	guard.Store = rewound.Store
	if records, err := guard.ReadStream(t.Context(), "link-menu"); !errors.Is(err, ErrRewound) {
		t.Errorf("read %d events of a rewound log, and %v", len(records), err)
	}
	if mark := guard.newestSeen(); mark.Position.Commit != 3 {
		t.Errorf("the mark is %v, and not the lost block", mark)
	}
}

func TestAGuardReservesNoIDsOnARewoundLogHoweverLatelyItLooked(t *testing.T) {
	log, ledger := startedLog(t, "first")
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	check(t, guard.checkNow(t.Context()))
	guard.Store = rewoundCopy(t, log, 1).Store
	block := testlog.Encode(t, eventstore.IDStream, eventstore.NoStream, domain.IDBlockReserved{Count: 1})
	_, err := guard.Append(t.Context(), eventstore.IDStream, eventstore.NoStream, block...)
	if !errors.Is(err, ErrRewound) {
		t.Errorf("the append gave %v", err)
	}
}

func TestAGuardLetsNoBulkAppendIntoARewoundLog(t *testing.T) {
	log, ledger := startedLog(t, "first")
	rewound := rewoundCopy(t, log, 1)
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	records := testlog.Encode(t, "link-sale", eventstore.NoStream, testlog.Created("sale"))
	check(t, guard.AppendMany(t.Context(), records))

	guard.Store = rewound.Store
	if err := guard.AppendMany(t.Context(), records); !errors.Is(err, ErrRewound) {
		t.Errorf("the append gave %v", err)
	}
	if written, err := rewound.ReadStream(t.Context(), "link-sale"); len(written) > 0 || err != nil {
		t.Errorf("the rewound log has %d events of the link, and gave %v", len(written), err)
	}
}

func TestAGuardMissesNeitherOfAPairAndThenLetsNoneThrough(t *testing.T) {
	log, ledger := startedLog(t, "first")
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	appendPair := func(first, second domain.Code) error {
		_, _, err := guard.AppendPair(t.Context(),
			testlog.Encode(t, eventstore.LinkStream(first), eventstore.NoStream, testlog.Created(first))[0],
			testlog.Encode(t, eventstore.LinkStream(second), eventstore.NoStream, testlog.Created(second))[0])
		return err
	}
	check(t, appendPair("one", "two"))
	guard.Store = rewoundCopy(t, log, len(log.All(eventstore.Position{}))-1).Store
	if err := guard.checkNow(t.Context()); !errors.Is(err, ErrRewound) {
		t.Errorf("the loss of the second gave %v", err)
	}
	if err := appendPair("three", "four"); !errors.Is(err, ErrRewound) {
		t.Errorf("the next pair gave %v", err)
	}
}

func TestAGuardStopsAtANewEpochButNotAtGrowth(t *testing.T) {
	log, ledger := startedLog(t, "first")
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	log.Write("menu", testlog.Blocked())
	check(t, guard.checkNow(t.Context()))
	log.WriteStream(eventstore.EpochStream, domain.LogStarted{Epoch: "second", PermutationKey: "key"})
	if err := guard.checkNow(t.Context()); !errors.Is(err, errNewEpoch) {
		t.Errorf("got %v", err)
	}
}

// A failingOver log answers its next read of a stream around a fail-over, which its test stages.
type failingOver struct {
	eventstore.Store
	around func(read func())
}

func (f *failingOver) ReadRange(
	ctx context.Context, stream eventstore.Stream, from domain.Revision, limit int,
) (records []eventstore.Record, err error) {
	f.around(func() { records, err = f.Store.ReadRange(ctx, stream, from, limit) })
	return records, err
}

func TestAGuardRefusesAReadThatWaitedThroughARewind(t *testing.T) {
	for _, answeredBy := range []string{"the old server", "the new server"} {
		t.Run(answeredBy, func(t *testing.T) {
			log, ledger := startedLog(t, "first")
			rewound := rewoundCopy(t, log, 2)
			server := &failingOver{Store: log.Store}
			guard := NewGuard(server, ledger, newest(t, log), time.Hour)
			check(t, guard.checkNow(t.Context()))
			log.Write("menu", testlog.Blocked())
			failOver := func() {
				server.Store = rewound.Store
				_ = guard.distrustAfter(eventstore.ErrUnavailable)
			}
			server.around = func(read func()) {
				if answeredBy == "the old server" {
					read()
					failOver()
					check(t, guard.checkNow(t.Context())) // The guard has not seen the block.
					return
				}
				check(t, guard.checkNow(t.Context()))
				failOver()
				read()
			}
			if records, err := guard.ReadRange(t.Context(), "link-menu", 0, 10); !errors.Is(err, ErrRewound) {
				t.Errorf("read %d events, and %v", len(records), err)
			}
		})
	}
}

func TestAGuardMissesNoLostEventThatOnlyAReadHasSeen(t *testing.T) {
	log, ledger := startedLog(t, "first")
	rewound := rewoundCopy(t, log, 2)
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	check(t, guard.checkNow(t.Context()))
	log.Write("menu", testlog.Blocked())
	_, err := guard.ReadStream(t.Context(), "link-menu")
	check(t, err)
	guard.Store = rewound.Store
	if err := guard.checkNow(t.Context()); !errors.Is(err, ErrRewound) {
		t.Errorf("got %v", err)
	}
}

func TestAGuardThatNeverSawTheLostEventsAsksTheSharedStores(t *testing.T) {
	block := testlog.Encode(t, eventstore.IDStream, eventstore.NoStream, domain.IDBlockReserved{Count: 1})
	for name, use := range map[string]func(*Guard) error{
		"before it reserves IDs": func(guard *Guard) error {
			_, err := guard.Append(t.Context(), eventstore.IDStream, eventstore.NoStream, block...)
			return err
		},
		"after it was cut off": func(guard *Guard) error {
			guard.lastPassed = time.Now().Add(-2 * time.Hour)
			_, err := guard.ReadStream(t.Context(), "link-menu")
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			log, ledger := startedLog(t, "first")
			guard := NewGuard(rewoundCopy(t, log, 2).Store, ledger, newest(t, log), time.Hour)
			log.Write("menu", testlog.Blocked())
			witness := NewGuard(log.Store, ledger, newest(t, log), time.Hour).AsStore()
			witness.Shared = true
			found := Inspection{Findings: []Finding{{Store: witness}}}
			NewMonitor(guard, "the log", found, slog.New(slog.DiscardHandler))
			if err := use(guard); !errors.Is(err, ErrRewound) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestAGuardLooksForAnEventThatItIsToldToWatch(t *testing.T) {
	log, ledger := startedLog(t, "first")
	guard := NewGuard(rewoundCopy(t, log, 2).Store, ledger, newest(t, log), time.Hour)
	guard.Watch(newest(t, log))
	check(t, guard.checkNow(t.Context()))
	log.Write("menu", testlog.Blocked())
	guard.Watch(newest(t, log))
	if err := guard.checkNow(t.Context()); !errors.Is(err, ErrRewound) {
		t.Errorf("got %v", err)
	}
}

// A distant log calls wait before it looks for an event, and readsLast as it reads a stream's last.
type distant struct {
	eventstore.Store
	wait, readsLast func()
}

func (d distant) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	d.wait()
	if ctx.Err() != nil {
		return false, gaveUp(ctx)
	}
	return d.Store.Holds(ctx, at)
}

func (d distant) ReadLast(ctx context.Context, stream eventstore.Stream) (eventstore.Record, bool, error) {
	d.readsLast()
	return d.Store.ReadLast(ctx, stream)
}

func TestACheckOutlivesTheCallThatBeganIt(t *testing.T) {
	log, ledger := startedLog(t, "first")
	impatient, giveUp := context.WithCancel(t.Context())
	lookups := 0
	wait := func() {
		lookups++
		giveUp()
	}
	guard := NewGuard(distant{log.Store, wait, func() {}}, ledger, newest(t, log), time.Hour)
	log.Write("menu", testlog.Blocked())
	_, _ = guard.Head(impatient)
	_, err := guard.Head(t.Context())
	if err != nil || lookups != 1 {
		t.Errorf("the next call gave %v, after %d checks", err, lookups)
	}
}

func TestACheckReadsTheEpochWhileItLooksForItsMarks(t *testing.T) {
	log, ledger := startedLog(t, "first")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	epochRead, noteEpochRead := context.WithCancel(ctx)
	server := distant{log.Store, func() { <-epochRead.Done() }, noteEpochRead}
	guard := NewGuard(server, ledger, newest(t, log), time.Hour)
	log.Write("menu", testlog.Blocked())
	check(t, guard.checkNow(ctx))
}

func TestSharedStoresAreComparedWithALogThatIsSlowerThanTheyMayBe(t *testing.T) {
	log, ledger := startedLog(t, "first")
	slow := distant{rewoundCopy(t, log, 2).Store, func() { time.Sleep(600 * time.Millisecond) }, func() {}}
	guard := NewGuard(slow, ledger, newest(t, log), time.Hour)
	log.Write("menu", testlog.Blocked())
	witness := NewGuard(log.Store, ledger, newest(t, log), time.Hour).AsStore()
	witness.Shared = true
	NewMonitor(guard, "the log", Inspection{Findings: []Finding{{Store: witness}}}, slog.New(slog.DiscardHandler))
	guard.askOthers(t.Context())
	if !errors.Is(guard.Cause(), ErrRewound) {
		t.Errorf("the guard has stopped with %v", guard.Cause())
	}
}

func TestAGuardMissesNoRewindWhileItAsksTheSharedStores(t *testing.T) {
	log, ledger := startedLog(t, "first")
	rewound := rewoundCopy(t, log, 1)
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	guard.lastPassed = time.Now().Add(-2 * time.Hour)
	guard.askOthers = func(context.Context) { guard.Store = rewound.Store }
	if _, err := guard.ReadStream(t.Context(), "link-menu"); !errors.Is(err, ErrRewound) {
		t.Errorf("got %v", err)
	}
}
