package redisstream

import (
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/testlog"
)

// of gives the stream of another ledger in the same Redis.
func (f fixture) of(ledger domain.Ledger) fixture {
	f.t.Helper()
	stream, err := New(f.redis.Client, ledger, f.maxBytes, f.logger)
	if err != nil {
		f.t.Fatal(err)
	}
	f.Stream = stream
	return f
}

func TestWaitingClicksOutliveTheirEpochAndStayWithTheirLog(t *testing.T) {
	f := setUp(t, 1<<20)
	beforeRestore := f.publish()
	// This is where the clicks of a second epoch were put when streams were named after epochs.
	byEpoch := f.of(domain.Ledger{ID: "second"})
	underEpoch := byEpoch.publish()
	if err := byEpoch.Publish(clicks.PoisonTopic, message.NewMessage("id", []byte("unreadable"))); err != nil {
		t.Fatal(err)
	}
	otherLog := f.of(domain.Ledger{ID: "other"})
	theirs := otherLog.publish()

	restored := f.of(domain.Ledger{ID: "first", Epochs: []domain.Epoch{"first", "second", "third"}})
	poisoned, err := restored.Poisoned(t.Context())
	if err != nil || len(poisoned) != 1 || poisoned[0].Payload != "unreadable" {
		t.Errorf("the poison queue holds %v, %v", poisoned, err)
	}
	restored.work()
	testlog.Eventually(t, "the clicks of both epochs are stored", func() bool {
		_, first := f.sink.ids.Load(beforeRestore)
		_, second := f.sink.ids.Load(underEpoch)
		return first && second
	})
	backlog, err := otherLog.Backlog(t.Context())
	if _, stored := f.sink.ids.Load(theirs); stored || err != nil || backlog.Messages != 1 {
		t.Errorf("the other log's click: stored %v, backlog %+v, %v", stored, backlog, err)
	}
}
