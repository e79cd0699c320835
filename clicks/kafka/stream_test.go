package kafka

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ThreeDotsLabs/watermill/message"
	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"linkledger/clicks"
	"linkledger/domain"
	"linkledger/internal/testing/fakekafka"
	"linkledger/internal/testing/streamtest"
	"linkledger/internal/testing/testlog"
)

var _ message.Subscriber = (*Stream)(nil)

// A logText collects what is logged.
type logText struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logText) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(line)
}

func (l *logText) has(text string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.Contains(l.text.String(), text)
}

// A process is one handle of a stream.
type process struct {
	*Stream
	streamtest.Rig

	logged *logText
}

func start(t *testing.T, options ...kfake.Opt) *fakekafka.Cluster {
	t.Helper()
	t.Parallel()
	return fakekafka.Start(t, options...)
}

func open(t *testing.T, url string) process {
	t.Helper()
	return openWith(t, url, Config{Log: "log", MaxBytes: 1 << 20})
}

func openWith(t *testing.T, url string, config Config) process {
	t.Helper()
	address, err := ParseAddress(url)
	must(t, err)
	topics, err := Open(address)
	must(t, err)
	t.Cleanup(func() { must(t, topics.Close()) })
	logged := &logText{}
	config.Logger = slog.New(slog.NewTextHandler(logged, nil))
	stream := NewStream(topics, config)
	return process{Stream: stream, Rig: streamtest.NewRig(t, stream), logged: logged}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestTheStreamsContract(t *testing.T) {
	streamtest.Run(t, func(t *testing.T) streamtest.Server {
		cluster := fakekafka.Start(t)
		return streamtest.Server{
			Open: func(log domain.LogID, maxBytes int64) clicks.Stream {
				return openWith(t, cluster.URL(), Config{Log: log, MaxBytes: maxBytes}).Stream
			},
			Stop:  cluster.Stop,
			Start: cluster.Restart,
			Wipe:  cluster.Wipe,
		}
	})
}

func TestClicksOutliveARestartOfTheBrokersAndTheLossOfOne(t *testing.T) {
	cluster := start(t)
	p := open(t, cluster.URL())
	p.Sink.Down.Store(true)
	p.Work()
	ids := p.SendMany(10)
	testlog.Eventually(t, "the worker holds a message", func() bool { return p.Sink.Tries.Load() > 0 })
	cluster.Stop()
	p.Sink.Down.Store(false)
	cluster.Restart()
	ids = append(ids, p.SendMany(10)...)
	must(t, cluster.RemoveNode(cluster.LeaderFor("clicks", 0)))
	p.AwaitStored(append(ids, p.SendMany(10)...)...)
	if p.Expired() > 0 {
		t.Errorf("%d messages are said to have expired", p.Expired())
	}
}

func TestATopicThatIsDeletedIsMadeAgain(t *testing.T) {
	cluster := start(t)
	p := open(t, cluster.URL())
	p.Work()
	p.AwaitStored(p.SendMany(20)...)
	must(t, cluster.DeleteTopic("clicks"))
	p.AwaitStored(p.SendMany(10)...)
}

// A broker that loses power, or a replica that is elected while it lags, can lack messages that were stored.
func TestClicksGoOnAfterABrokerLosesTheEndOfAPartition(t *testing.T) {
	cluster := start(t)
	must(t, cluster.CreateTopic("clicks", 1, nil))
	p := open(t, cluster.URL())
	p.Send()
	var beyondTheEnd kadm.Offsets
	beyondTheEnd.AddOffset("clicks", 0, 100, cluster.PartitionInfo("clicks", 0).Epoch)
	must(t, p.topics.admin.CommitAllOffsets(t.Context(), p.group, beyondTheEnd))
	must(t, cluster.MoveTopicPartition("clicks", 0, (cluster.LeaderFor("clicks", 0)+1)%3))
	ids := p.SendMany(3)
	p.Work()
	p.AwaitStored(ids...)
	testlog.Eventually(t, "the group's offset is back within the partition", func() bool {
		committed, err := p.committed(t.Context())
		return err == nil && committed[0] == cluster.PartitionInfo("clicks", 0).HighWatermark
	})
	if !p.logged.has("Kafka has lost the end of a partition") {
		t.Error("the loss is not logged")
	}
}

func TestAWorkerThatCannotStoreLeavesItsPartitionsToOneThatCan(t *testing.T) {
	cluster := start(t)
	stuck, healthy := open(t, cluster.URL()), open(t, cluster.URL())
	stuck.stuckAfter = time.Second
	stuck.Sink.Down.Store(true)
	stuck.Work()
	ids := stuck.SendMany(2 * clickPartitions)
	testlog.Eventually(t, "the worker holds a message", func() bool { return stuck.Sink.Tries.Load() > 0 })
	healthy.Work()
	healthy.AwaitStored(ids...)
}

func TestPublishingNeedsEveryInSyncReplica(t *testing.T) {
	cluster := start(t)
	p := open(t, cluster.URL())
	p.Send() // So the one try below need not create the topics in its time.
	fault := cluster.Fault(kfake.Fault{
		Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.NotEnoughReplicas, Count: -1,
		When: func(request kmsg.Request) bool {
			produce, isProduce := request.(*kmsg.ProduceRequest)
			return isProduce && produce.Acks == -1
		},
	})
	if _, err := p.TrySend(); err == nil || fault.Hits() == 0 {
		t.Errorf("with too few replicas, publishing gave %v", err)
	}
	fault.Remove()
	p.Work()
	p.AwaitStored(p.Send())
}

func TestATopicWithASmallLimitGetsBatchesInParts(t *testing.T) {
	cluster := start(t)
	must(t, cluster.CreateTopic("clicks", 2, map[string]string{"max.message.bytes": "100000"}))
	p := open(t, cluster.URL())
	p.Work()
	p.AwaitStored(p.SendLargeBatch()...)
}

func TestAMessageTooLargeForThePoisonQueueHoldsNothingUp(t *testing.T) {
	cluster := start(t)
	must(t, cluster.CreateTopic("clicks", 1, nil))
	must(t, cluster.CreateTopic("clicks.poison", 1, map[string]string{"max.message.bytes": "10000"}))
	noise := make([]byte, 50_000)
	_, _ = rand.Read(noise[1:])
	cluster.Write(&kgo.Record{Topic: "clicks", Value: noise})
	p := open(t, cluster.URL())
	p.Work()
	p.AwaitStored(p.Send())
	poisoned, err := p.Poisoned(t.Context())
	if err != nil || len(poisoned) != 1 || !strings.Contains(poisoned[0].Reason, "only 6250 of its 50000 bytes") {
		t.Errorf("the poison queue holds %.200q, %v", poisoned, err)
	}
}

func TestOnlyAPoisonQueueWithARetentionIsWarnedOf(t *testing.T) {
	cluster := start(t)
	must(t, cluster.CreateTopic("theirs.poison", 1, nil))
	for topic, want := range map[string]bool{"theirs": true, "ours": false} {
		p := open(t, "kafka://"+cluster.Brokers+"/"+topic)
		p.Send()
		p.WarnOfEviction(t.Context())
		if got := p.logged.has("will delete messages from the poison queue"); got != want {
			t.Errorf("%s: warned %v, want %v", topic, got, want)
		}
	}
}

func TestThePoisonQueueIsTheSameAfterCompaction(t *testing.T) {
	cluster := start(t)
	p := open(t, cluster.URL())
	for _, payload := range []string{"discarded", "", "kept"} {
		p.SendPayload(clicks.PoisonTopic, []byte(payload))
	}
	before, err := p.Poisoned(t.Context())
	must(t, err)
	must(t, p.Discard(t.Context(), before[0]))
	cluster.Compact()
	cluster.ApplyRetention()
	after, err := p.Poisoned(t.Context())
	if err != nil || len(after) != 2 || after[0] != before[1] || after[1] != before[2] {
		t.Errorf("the queue held %q, and now %q, %v", before, after, err)
	}
}

func TestThePoisonQueueIsCountedAgainOnlyOnceItChanges(t *testing.T) {
	cluster := start(t)
	p, other := open(t, cluster.URL()), open(t, cluster.URL())
	expect := func(want int64) {
		t.Helper()
		if backlog, err := p.Backlog(t.Context()); err != nil || backlog.Poisoned != want {
			t.Fatalf("the backlog is %+v, %v; want %d poisoned", backlog, err, want)
		}
	}
	other.SendPayload(clicks.PoisonTopic, []byte("nonsense"))
	expect(1)
	unreadable := cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, Err: kerr.KafkaStorageError, Count: -1})
	expect(1)
	unreadable.Remove()
	poisoned, err := other.Poisoned(t.Context())
	must(t, err)
	must(t, other.Discard(t.Context(), poisoned[0]))
	expect(0)
}

func TestMessagesThatRetentionDeletesUnreadAreReported(t *testing.T) {
	cluster := start(t)
	must(t, cluster.CreateTopic("clicks", 1, nil))
	p := open(t, cluster.URL())
	stop := p.Work()
	p.AwaitStored(p.SendMany(2)...)
	stop()
	ids := p.SendMany(5)
	must(t, cluster.DeleteRecords("clicks", 0, 2+3))
	if backlog, err := p.Backlog(t.Context()); err != nil || backlog.Expired != 3 || backlog.Messages != 2 {
		t.Errorf("the backlog is %+v, %v", backlog, err)
	}
	p.Work()
	p.AwaitStored(ids[3:]...)
	// A rebalance before the first commit has the next member report the same gap.
	if p.Expired() == 0 || p.Expired()%3 != 0 || !p.logged.has("deleted click messages before they were stored") {
		t.Errorf("%d messages are said to have expired, or nothing is logged", p.Expired())
	}
}

func TestATopicThatMayNotBeCreatedIsNamed(t *testing.T) {
	cluster := start(t)
	cluster.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.CreateTopics}, Err: kerr.TopicAuthorizationFailed, Count: -1})
	must(t, cluster.CreateTopic("clicks", 1, nil))
	_, err := open(t, cluster.URL()).TrySend()
	expectError(t, err, "the Kafka topic clicks.poison does not exist, and could not be created")
}

func TestNothingIsCreatedOrWrittenUntilTheCheckPasses(t *testing.T) {
	cluster := start(t)
	var passes atomic.Bool
	p := openWith(t, cluster.URL(), Config{Log: "log", Check: func(context.Context) error {
		if passes.Load() {
			return nil
		}
		return clicks.ErrOtherLog
	}})
	if _, err := p.TrySend(); !errors.Is(err, clicks.ErrOtherLog) || cluster.TopicInfo("clicks") != nil {
		t.Errorf("publishing gave %v, or created the topic", err)
	}
	passes.Store(true)
	p.Send()
}

func TestTheFirstLogToLabelTheTopicsKeepsThem(t *testing.T) {
	cluster := start(t)
	topics := open(t, cluster.URL()).topics
	if label, err := topics.Label(t.Context()); label != nil || err != nil || cluster.TopicInfo("clicks.label") != nil {
		t.Fatalf("an empty cluster has the label %q, %v, or was changed", label, err)
	}
	must(t, topics.SetLabel(t.Context(), "first", []byte("first epoch")))
	must(t, topics.SetLabel(t.Context(), "first", []byte("second epoch")))
	expectError(t, topics.SetLabel(t.Context(), "other", []byte("theirs")), "serves another log")
	if label, err := topics.Label(t.Context()); string(label) != "second epoch" || err != nil {
		t.Errorf("the label is %q, %v", label, err)
	}
}

func TestProcessesKeepTheVisitorsKeyInOnePlace(t *testing.T) {
	cluster := start(t)
	expect := func(p process, place KeyPlace, want error) {
		t.Helper()
		if err := p.AgreeOnKeyPlace(t.Context(), place); !errors.Is(err, want) {
			t.Errorf("using %s gave %v, want %v", place, err, want)
		}
	}
	named := open(t, cluster.URL()+"?visitor-key=redis")
	expect(open(t, cluster.URL()), KeyInRedis, nil)
	expect(named, KeyInRedis, nil)
	expect(open(t, cluster.URL()), KeyInClickHouse, ErrOtherKeyPlace)

	expect(open(t, cluster.URL()+"?visitor-key=clickhouse"), KeyInClickHouse, nil)
	expect(named, KeyInRedis, ErrOtherKeyPlace)
	expect(open(t, cluster.URL()), KeyInClickHouse, nil)
}
