package redisstream

import (
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clicks"
	"linkledger/domain"
)

// of gives the stream of another ledger in the same Redis.
func (f fixture) of(ledger domain.Ledger) fixture {
	f.t.Helper()
	return open(f.t, f.redis, ledger, f.maxBytes)
}

func TestWaitingClicksOutliveTheirEpochAndStayWithTheirLog(t *testing.T) {
	f := setUp(t, 1<<20)
	beforeRestore := f.Send()
	// This is where the clicks of a second epoch were put when streams were named after epochs.
	byEpoch := f.of(domain.Ledger{ID: "second"})
	underEpoch := byEpoch.Send()
	if err := byEpoch.Publish(clicks.PoisonTopic, message.NewMessage("id", []byte("unreadable"))); err != nil {
		t.Fatal(err)
	}
	otherLog := f.of(domain.Ledger{ID: "other"})
	theirs := otherLog.Send()

	restored := f.of(domain.Ledger{ID: "first", Epochs: []domain.Epoch{"first", "second", "third"}})
	poisoned, err := restored.Poisoned(t.Context())
	if err != nil || len(poisoned) != 1 || poisoned[0].Payload != "unreadable" {
		t.Errorf("the poison queue holds %v, %v", poisoned, err)
	}
	restored.Work()
	restored.AwaitStored(beforeRestore, underEpoch)
	backlog, err := otherLog.Backlog(t.Context())
	if stored := restored.Sink.Has(theirs); stored || err != nil || backlog.Messages != 1 {
		t.Errorf("the other log's click: stored %v, backlog %+v, %v", stored, backlog, err)
	}
}
