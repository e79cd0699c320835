package resolution

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/testlog"
)

// A copiedLog is a standby that has the records that it was last given.
type copiedLog struct {
	records []eventstore.Record
}

func holds(records []eventstore.Record, at eventstore.Bookmark) bool {
	return slices.ContainsFunc(records, func(r eventstore.Record) bool { return r.Bookmark() == at })
}

func (c *copiedLog) Newest(context.Context) (eventstore.Bookmark, error) {
	return c.records[len(c.records)-1].Bookmark(), nil
}

func (c *copiedLog) ReadThrough(
	_ context.Context, stream eventstore.Stream, through eventstore.Bookmark, limit int,
) (found []eventstore.Record, _ error) {
	for _, record := range c.records {
		if record.Stream == stream && !through.Position.Before(record.Position) && holds(c.records, through) {
			found = append(found, record)
		}
	}
	return found[:min(limit, len(found))], nil
}

func (f *fixture) Holds(ctx context.Context, at eventstore.Bookmark) (bool, error) {
	return holds(f.records, at), f.deliver(ctx)
}

// copyToStandby gives the resolver a standby that has the log as it is now, and then falls behind.
func (f *fixture) copyToStandby() (*copiedLog, *Standby) {
	log := &copiedLog{records: slices.Clone(f.records)}
	standby := NewStandby(log, f)
	if err := standby.Advance(f.t.Context()); err != nil {
		f.t.Fatal(err)
	}
	f.standby.shared = standby
	return log, standby
}

func TestALaggingStandbyAnswersOnlyForLinksThatHaveNotChangedSince(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		f.write("scam", testlog.Created("scam"))
		f.copyToStandby()
		time.Sleep(10 * budget)
		f.write("scam", testlog.Blocked())
		f.follow()
		f.write("new", testlog.Created("new"))
		f.expect("menu", "active")
		f.expectReads(0)
		f.expect("scam", "blocked")
		f.expect("new", "active")
		f.expect("never", "absent")
	})
}

func TestAStandbyFromBeforeTheProcessBeganIsNotBelieved(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("scam", testlog.Created("scam"))
		_, standby := f.copyToStandby()
		f.write("scam", testlog.Blocked())
		f.restart(nil)
		f.standby.shared = standby
		f.MarkCurrent(time.Now())
		f.setDown(true)
		f.expect("scam", "unknown")
		f.setDown(false)
		f.expect("scam", "blocked")
	})
}

func TestCutOffFromThePrimaryAStandbyServesForTheBudgetAndGivesNo404(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		for _, code := range []domain.Code{"early", "late", "too-late"} {
			f.write(code, testlog.Created(code))
		}
		f.copyToStandby()
		f.follow()
		f.setDown(true)
		f.expect("early", "active")
		f.expect("never", "unknown")
		time.Sleep(budget - time.Second)
		f.expect("late", "active")
		time.Sleep(time.Second)
		for _, code := range []domain.Code{"early", "late", "too-late"} {
			f.expect(code, "unknown")
		}
	})
}

func TestLateInTheBudgetOnlyARenewalWaitsForThePrimary(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("scam", testlog.Created("scam"))
		f.copyToStandby()
		f.follow()
		f.write("scam", testlog.Blocked())
		time.Sleep(budget * 3 / 4)
		f.expect("scam", "active")
		f.expectReads(0)
		f.expect("scam", "active")
		f.expect("scam", "blocked")
	})
}

func TestAStandbyIsNotReadPastWhereItLeavesThePrimarysHistory(t *testing.T) {
	scenario(t, func(t *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		log, standby := f.copyToStandby()
		lost := testlog.Encode(t, "link-lost", eventstore.NoStream, testlog.Created("lost"))[0]
		lost.Position.Commit = 2
		log.records = append(log.records, lost)
		f.write("other", testlog.Created("other"))
		f.follow()
		var err error
		for range maxRefusals {
			err = standby.Advance(t.Context())
		}
		if !errors.Is(err, errOtherHistory) {
			t.Errorf("Advance gave %v", err)
		}
		f.expect("menu", "active")
		f.expectReads(0)
		f.expect("lost", "absent")
	})
}

func TestALongStreamIsLeftToThePrimary(t *testing.T) {
	scenario(t, func(_ *testing.T, f *fixture) {
		f.write("menu", testlog.Created("menu"))
		for range maxStandbyEvents {
			f.write("menu", domain.LinkEnabled{})
		}
		f.write("menu", testlog.Blocked())
		f.restart(nil)
		f.copyToStandby()
		f.MarkCurrent(time.Now())
		f.expect("menu", "blocked")
	})
}
