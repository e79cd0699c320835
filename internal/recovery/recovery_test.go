package recovery

import (
	"encoding/binary"
	"errors"
	"log/slog"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/sidetable"
	"linkledger/internal/testing/testlog"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startedLog gives a log that has had these epochs, and has the link menu.
func startedLog(t *testing.T, epochs ...domain.Epoch) (testlog.Log, domain.Ledger) {
	t.Helper()
	log := testlog.New(t)
	for _, epoch := range epochs {
		log.WriteStream(eventstore.EpochStream, domain.LogStarted{Epoch: epoch, PermutationKey: "key"})
	}
	log.Write("menu", testlog.Created("menu"))
	ledger, err := eventstore.LoadLedger(t.Context(), log)
	check(t, err)
	return log, ledger
}

func newest(t *testing.T, log eventstore.Reader) eventstore.Bookmark {
	t.Helper()
	at, err := log.Newest(t.Context())
	check(t, err)
	return at
}

// lostAt gives the bookmark of an event that was written at a time, and that no log has.
func lostAt(written time.Time) eventstore.Bookmark {
	id := uuid.Must(uuid.NewV7())
	copy(id[:6], binary.BigEndian.AppendUint64(nil, uint64(written.UnixMilli()))[2:])
	return eventstore.Bookmark{Position: eventstore.Position{Commit: 99}, Stream: "link-menu", EventID: id}
}

func TestWhichStoresFitALog(t *testing.T) {
	log, ledger := startedLog(t, "first", "second")
	held := newest(t, log)
	earlier, later := ledger.UpdatedAt.Add(-time.Hour), ledger.UpdatedAt.Add(time.Hour)
	labelled := func(epoch domain.Epoch, began time.Time, at eventstore.Bookmark) Contents {
		return Contents{
			Label: Label{Log: "first", Epoch: epoch, Began: began},
			Marks: []eventstore.Mark{{Epoch: epoch, Bookmark: at}},
		}
	}
	unlabelled := func(marks ...eventstore.Mark) Contents { return Contents{Marks: marks} }
	lostIn := func(epoch domain.Epoch) eventstore.Mark {
		return eventstore.Mark{Epoch: epoch, Bookmark: lostAt(later)}
	}
	for name, c := range map[string]struct {
		contents Contents
		want     error
	}{
		"empty":                       {Contents{}, nil},
		"current":                     {labelled("second", ledger.UpdatedAt, held), nil},
		"ahead of the log":            {labelled("second", ledger.UpdatedAt, lostAt(earlier)), ErrRewound},
		"another log's":               {Contents{Label: Label{Log: "other", Epoch: "other"}}, ErrOtherLog},
		"left behind by the restore":  {labelled("first", earlier, lostAt(earlier)), nil},
		"production's, seen by drill": {labelled("first", earlier, lostAt(later)), ErrRewound},
		"of a lost, later recovery":   {labelled("third", later, eventstore.Bookmark{}), ErrRewound},
		"of a lost, earlier recovery": {labelled("between", earlier, lostAt(earlier)), nil},
		"unlabelled, and ours":        {unlabelled(eventstore.Mark{Epoch: "second", Bookmark: held}), nil},
		"unlabelled, and ahead":       {unlabelled(lostIn("second")), ErrRewound},
		"unlabelled, and another's":   {unlabelled(eventstore.Mark{Epoch: "other"}), ErrOtherLog},
		"unlabelled, and once shared": {
			unlabelled(lostIn("other"), eventstore.Mark{Epoch: "second", Bookmark: held}), nil,
		},
	} {
		err := checker{log: Log{Store: log}, ledger: ledger}.check(t.Context(), Store{Kind: Dashboard}, c.contents)
		if !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// rewoundCopy gives a log with the first events of another, in the same places.
func rewoundCopy(t *testing.T, log testlog.Log, events int) testlog.Log {
	t.Helper()
	copied := testlog.New(t)
	for _, record := range log.All(eventstore.Position{})[:events] {
		_, err := copied.Append(t.Context(), record.Stream, record.Revision-1, record)
		check(t, err)
	}
	return copied
}

func TestAMonitorRefusesAConnectionToAStoreThatTheProcessDoesNotUse(t *testing.T) {
	log, ledger := startedLog(t, "first")
	guard := NewGuard(log.Store, ledger, newest(t, log), time.Hour)
	monitor := NewMonitor(guard, "the log", Inspection{Ledger: ledger}, slog.New(slog.DiscardHandler))
	if err := monitor.ConnectionCheck(Dashboard)(t.Context()); !errors.Is(err, ErrUnreachable) {
		t.Errorf("the check gave %v", err)
	}
	if times := monitor.TimesFoundEmpty(Dashboard); times != 0 {
		t.Errorf("it was found empty %d times", times)
	}
}

func TestALostCursorGoesBackToWhereTheHistoriesPart(t *testing.T) {
	log, _ := startedLog(t, "first")
	shared := newest(t, log)
	log.Write("lost", testlog.Created("lost"), testlog.Blocked(), testlog.Blocked())
	lost := newest(t, log)
	rewound := rewoundCopy(t, log, 2)
	time.Sleep(2 * time.Millisecond) // An ID holds its time only to the millisecond.
	rewound.Write("since", testlog.Created("since"))

	table, err := sidetable.OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "side.db"))
	check(t, err)
	defer table.Close() //nolint:errcheck // The test has ended.
	behind := log.All(eventstore.Position{})[0].Bookmark()
	check(t, table.PutCursor(t.Context(), "ahead", "first", lost))
	check(t, table.PutCursor(t.Context(), "behind", "first", behind))
	check(t, carryCursors(t.Context(), rewound, table, "first", "second"))
	cursors, err := table.Cursors(t.Context(), "second")
	if err != nil || cursors["ahead"] != shared || cursors["behind"] != behind {
		t.Errorf("the cursors are %v, %v", cursors, err)
	}
}
