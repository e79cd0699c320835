package postgres

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"linkledger/eventstore"
	"linkledger/eventstore/storetest"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func open(t *testing.T, url string) *Store {
	t.Helper()
	store, err := Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func create(ctx context.Context, store *Store, records []eventstore.Record) error {
	_, err := store.Append(ctx, records[0].Stream, eventstore.NoStream, records...)
	return err
}

func streamsIn(t *testing.T, store *Store, after eventstore.Position) (string, eventstore.Position) {
	t.Helper()
	records, err := store.ReadAll(t.Context(), after, 100)
	if err != nil {
		t.Fatal(err)
	}
	var streams string
	for _, record := range records {
		streams, after = streams+string(record.Stream)+" ", record.Position
	}
	return streams, after
}

func TestAPairSharesACommit(t *testing.T) { storetest.SharesCommits(t, open(t, services.Postgres(t))) }

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) storetest.Opener {
		url := services.Postgres(t)
		return func() eventstore.Store { return open(t, url) }
	})
}

func TestSeveralProcessesMigrateAtOnce(t *testing.T) {
	url := services.Postgres(t)
	var opening sync.WaitGroup
	for range 6 {
		opening.Go(func() {
			if store, err := Open(t.Context(), url); err != nil {
				t.Error(err)
			} else {
				_ = store.Close()
			}
		})
	}
	opening.Wait()
}

func TestASlowCommitIsNotOvertakenAndAnUnrelatedTransactionDelaysNobody(t *testing.T) {
	url := services.Postgres(t)
	store := open(t, url)
	begin := func(sql string) pgx.Tx {
		conn, err := pgx.Connect(t.Context(), url)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = conn.Close(context.Background()) })
		tx, err := conn.Begin(t.Context())
		if err == nil {
			_, err = tx.Exec(t.Context(), sql)
		}
		if err != nil {
			t.Fatal(err)
		}
		return tx
	}
	begin("CREATE TABLE unrelated AS SELECT 1")
	slow := begin(
		`SELECT append_events('{1}', ARRAY[gen_random_uuid()], '{link-slow}', '{0}', '{Tested}', '{a}', '{a}', '{a}')`,
	)
	fast := make(chan error, 1)
	go func() { fast <- create(t.Context(), store, storetest.Records("link-fast", 0, 1)) }()
	testlog.Eventually(t, "the second append has ended or is queueing", func() bool {
		var waiting bool
		const anyWaiting = `SELECT count(*) > 0 FROM pg_stat_activity
			WHERE datname = current_database() AND wait_event_type = 'Lock'`
		err := store.pool.QueryRow(t.Context(), anyWaiting).Scan(&waiting)
		return len(fast) > 0 || err == nil && waiting
	})
	early, checkpoint := streamsIn(t, store, eventstore.Position{})
	if err := errors.Join(slow.Commit(t.Context()), <-fast); err != nil {
		t.Fatal(err)
	}
	if late, _ := streamsIn(t, store, checkpoint); early+late != "link-slow link-fast " {
		t.Errorf("a follower saw %q and then %q", early, late)
	}
}

func TestAnAppendWhoseAnswerIsLostCanBeRepeated(t *testing.T) {
	url := services.Postgres(t)
	proxy := services.StartProxy(t, url)
	direct, store := open(t, url), open(t, proxy.URL)
	records := storetest.Records("link-menu", 0, 2)
	// A new or idle connection waits for a reply before it sends the append, so this may take more than one try.
	testlog.Eventually(t, "an append is written but not answered", func() bool {
		_ = create(t.Context(), store, storetest.Records("link-warm-up", 0, 1))
		defer proxy.DropReplies()()
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		if err := create(ctx, store, records); !errors.Is(err, eventstore.ErrUnavailable) {
			t.Fatalf("an unanswered append gave %v", err)
		}
		stored, _ := direct.ReadStream(t.Context(), "link-menu")
		return len(stored) > 0
	})
	testlog.Eventually(t, "the repeat succeeds", func() bool { return create(t.Context(), store, records) == nil })
	if streams, _ := streamsIn(t, direct, eventstore.Position{}); strings.Count(streams, "link-menu") != 2 {
		t.Errorf("the log holds %s", streams)
	}
}

func TestHintsResumeAfterAnOutage(t *testing.T) {
	url := services.Postgres(t)
	proxy := services.StartProxy(t, url)
	store := open(t, proxy.URL)
	mend := proxy.Cut()
	if _, err := store.Head(t.Context()); !errors.Is(err, eventstore.ErrUnavailable) {
		t.Errorf("during the outage: %v", err)
	}
	changed := store.Changed()
	mend()
	select {
	case <-changed:
	case <-time.After(time.Minute):
		t.Error("no hint came")
	}
}

func TestTheServersDefaultsCannotWeakenDurability(t *testing.T) {
	url := services.Postgres(t)
	services.Exec(t, url, "ALTER ROLE CURRENT_USER SET synchronous_commit = off")
	var setting string
	err := open(t, url).writer.QueryRow(t.Context(), "SHOW synchronous_commit").Scan(&setting)
	if err != nil || setting != "on" {
		t.Errorf("synchronous_commit is %q, %v", setting, err)
	}
}

func TestAMissingDatabaseIsNotAnOutage(t *testing.T) {
	_, err := Open(t.Context(), services.Postgres(t)+"_missing")
	if err == nil || errors.Is(err, eventstore.ErrUnavailable) {
		t.Errorf("Open = %v", err)
	}
}

func TestAServerThatWithholdsItsTimelineHasNoPromotions(t *testing.T) {
	url := services.Postgres(t)
	services.Exec(t, services.AsSuperuser(t, url), "REVOKE EXECUTE ON FUNCTION pg_current_wal_lsn FROM PUBLIC")
	if promotions, err := open(t, url).Promotions(t.Context()); promotions != 0 || err != nil {
		t.Errorf("got %d and %v", promotions, err)
	}
}
