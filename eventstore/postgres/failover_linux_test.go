package postgres

import (
	"context"
	"strings"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func creation(t *testing.T, code domain.Code) []eventstore.Record {
	t.Helper()
	return testlog.Encode(t, eventstore.LinkStream(code), eventstore.NoStream, testlog.Created(code))
}

// createEventually repeats one append through a fail-over.
func createEventually(t *testing.T, store *Store, code domain.Code) eventstore.Bookmark {
	t.Helper()
	records := creation(t, code)
	testlog.Eventually(t, "the append succeeds", func() bool {
		position, err := store.Append(t.Context(), records[0].Stream, eventstore.NoStream, records...)
		records[0].Position = position
		return err == nil
	})
	return records[0].Bookmark()
}

func awaitStreams(t *testing.T, store *Store, want string) {
	t.Helper()
	testlog.Eventually(t, "the log is "+want, func() bool {
		records, _ := store.ReadAll(t.Context(), eventstore.Position{}, 100)
		var streams []string
		for _, record := range records {
			streams = append(streams, string(record.Stream))
		}
		return strings.Join(streams, " ") == want
	})
}

func TestAStoreFollowsEachPromotionAndListensAgain(t *testing.T) {
	t.Parallel()
	cluster := services.StartPostgresCluster(t, 2, services.Synchronous)
	writer, reader := open(t, cluster.URL), open(t, cluster.URL)
	createEventually(t, writer, "one")

	cluster.Primary.Kill()
	killed := cluster.Promote()
	createEventually(t, writer, "two")
	awaitStreams(t, reader, "link-one link-two")
	cluster.Rejoin(killed)

	// A frozen primary comes back writable, with its connections whole.
	resume := cluster.Primary.Pause()
	cluster.Promote()
	resume()
	createEventually(t, writer, "three")
	awaitStreams(t, reader, "link-one link-two link-three")
	awaitStreams(t, open(t, cluster.URL), "link-one link-two link-three")
	testlog.Eventually(t, "all three stores listen to the new primary", func() bool {
		return cluster.Primary.Sessions("query LIKE 'LISTEN%'") == 3
	})

	if promotions, err := writer.Promotions(t.Context()); promotions != 2 || err != nil {
		t.Errorf("the store counts %d promotions, and gave %v", promotions, err)
	}

	// With the true primary gone, the old one is no way out.
	cluster.Primary.Kill()
	testlog.Eventually(t, "the store fails", func() bool {
		_, err := reader.Head(t.Context())
		return err != nil
	})
	for range 10 {
		time.Sleep(100 * time.Millisecond)
		if head, err := reader.Head(t.Context()); err == nil {
			t.Fatalf("an earlier primary answered, with the head %v", head)
		}
	}
}

func TestAnAppendThatNoSynchronousStandbyHasIsNeverRead(t *testing.T) {
	t.Parallel()
	cluster := services.StartPostgresCluster(t, 1, services.Synchronous)
	writer, reader := open(t, cluster.URL), open(t, cluster.URL)
	standby := cluster.Standbys()[0]
	standby.Kill()
	ctx, giveUp := context.WithCancel(t.Context())
	appended := make(chan error)
	go func() { appended <- create(ctx, writer, creation(t, "menu")) }()
	isWaiting := func() bool { return cluster.Primary.Sessions("wait_event = 'SyncRep'") == 1 }
	testlog.Eventually(t, "the commit waits", isWaiting)
	giveUp()
	writer.Writer.Close()
	if err := <-appended; err == nil {
		t.Error("the append was acknowledged")
	}
	testlog.Eventually(t, "the driver has tried to cancel", func() bool {
		return strings.Contains(cluster.Primary.Log(), "cancel")
	})
	if streams, _ := streamsIn(t, reader, eventstore.Position{}); streams != "" || !isWaiting() {
		t.Errorf("with no standby, the log has %q", streams)
	}
	standby.Start()
	awaitStreams(t, reader, "link-menu")
}

func TestAStandbyGivesNothingPastAnEventOrWithoutIt(t *testing.T) {
	url := services.Postgres(t)
	store := open(t, url)
	first := createEventually(t, store, "menu")
	blocked := testlog.Encode(t, "link-menu", 0, testlog.Blocked())
	position, err := store.Append(t.Context(), "link-menu", 0, blocked...)
	if err != nil {
		t.Fatal(err)
	}
	standby, err := OpenStandby(url, func(context.Context, []eventstore.Record) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = standby.Close() })
	for through, want := range map[eventstore.Bookmark]int{
		first: 1,
		{Position: position, EventID: blocked[0].ID}: 2,
		{Position: position, EventID: first.EventID}: 0,
	} {
		records, err := standby.ReadThrough(t.Context(), "link-menu", through, 10)
		if len(records) != want || err != nil {
			t.Errorf("through %v: %d records and %v, want %d", through, len(records), err, want)
		}
	}
}
