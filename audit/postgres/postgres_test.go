package postgres_test

import (
	"context"
	"testing"

	"linkledger/audit/postgres"
	"linkledger/eventstore"
	"linkledger/internal/sqldb"
	"linkledger/internal/testing/services"
	"linkledger/internal/testing/testlog"
)

func TestAProcessCanStartWhileARebuildSwitches(t *testing.T) {
	ctx, url := t.Context(), services.Postgres(t)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	tree, err := postgres.Open(ctx, url, "epoch")
	check(err)
	defer func() { check(tree.Close()) }()
	observer, err := sqldb.SharedPostgres().Open(url)
	check(err)
	defer observer.Close()
	draft, err := tree.NewDraft(ctx)
	check(err)

	started := make(chan error, 1)
	check(draft.Switch(ctx, eventstore.Bookmark{}, func(context.Context) ([]eventstore.Record, error) {
		go func() {
			other, err := postgres.Open(ctx, url, "epoch")
			if err == nil {
				err = other.Close()
			}
			started <- err
		}()
		testlog.Eventually(t, "the new process waits for the switch", func() bool {
			const query = `SELECT count(*) > 0 FROM pg_stat_activity
				WHERE datname = current_database() AND wait_event_type = 'Lock'`
			var waits bool
			check(observer.QueryRowContext(ctx, query).Scan(&waits))
			return waits
		})
		return nil, nil
	}))
	check(<-started)
}
