package redisstream

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/ThreeDotsLabs/watermill/message"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func TestClicksWaitForAReplicaButDoNotStopWithoutOne(t *testing.T) {
	t.Parallel()
	servers := services.StartRedisSentinel(t)
	var log strings.Builder
	stream, err := New(servers.Client, domain.Ledger{ID: "log"}, 1<<20, slog.New(slog.NewTextHandler(&log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	// publishWarns reports whether a batch was published after waiting in vain.
	publishWarns := func() bool {
		log.Reset()
		if err := stream.Publish(clicks.Topic, message.NewMessage("id", []byte("batch"))); err != nil {
			t.Fatal(err)
		}
		return strings.Contains(log.String(), "no replica has confirmed")
	}
	testlog.Eventually(t, "a batch is published with no warning", func() bool { return !publishWarns() })
	testlog.Eventually(t, "a batch waits for a replica that has just frozen", func() bool {
		servers.Restore()
		servers.FreezeReplica()
		return publishWarns()
	})
	testlog.Eventually(t, "batches no longer wait for it", func() bool { return !publishWarns() })
}
