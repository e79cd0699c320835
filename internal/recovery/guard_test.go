package recovery

import (
	"errors"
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
