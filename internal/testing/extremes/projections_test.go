package extremes

import (
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	postgrestree "linkledger/audit/postgres"
	sqlitetree "linkledger/audit/sqlite"
	"linkledger/clickhouse"
	"linkledger/eventstore"
	"linkledger/internal/testing/core"
	"linkledger/internal/testing/services"
	"linkledger/projections"
	postgresdashboard "linkledger/readmodels/dashboard/postgres"
	sqlitedashboard "linkledger/readmodels/dashboard/sqlite"
	redismodel "linkledger/readmodels/resolution/redis"
)

// rounds is the length of the longest list of extremes.
const rounds = 6

func TestNoValueThatACommandAcceptsHaltsAProjection(t *testing.T) {
	service := core.New(t)
	random := rand.New(rand.NewPCG(1, 2))
	for round := range rounds {
		driver{values: values{Rand: random, round: round}, Core: service, t: t}.runEveryCommand()
	}
	records := service.Log.All(eventstore.Position{})

	for name, open := range map[string]func(*testing.T) projections.Model{
		"the dashboard on SQLite": func(t *testing.T) projections.Model {
			tables, err := sqlitedashboard.Open(t.Context(), filepath.Join(t.TempDir(), "dashboard.db"), "epoch", nil)
			return closeLater(t, tables, err)
		},
		"the dashboard on PostgreSQL": func(t *testing.T) projections.Model {
			tables, err := postgresdashboard.Open(t.Context(), services.Postgres(t), "epoch", nil)
			return closeLater(t, tables, err)
		},
		"the audit tree on SQLite": func(t *testing.T) projections.Model {
			tree, err := sqlitetree.Open(t.Context(), filepath.Join(t.TempDir(), "audit.db"), "epoch")
			return closeLater(t, tree, err)
		},
		"the audit tree on PostgreSQL": func(t *testing.T) projections.Model {
			tree, err := postgrestree.Open(t.Context(), services.Postgres(t), "epoch")
			return closeLater(t, tree, err)
		},
		"Redis": func(t *testing.T) projections.Model {
			return redismodel.New(services.StartRedis(t).Client, "epoch", service.Log, nil)
		},
		"ClickHouse": func(t *testing.T) projections.Model {
			db, err := clickhouse.Open(services.StartClickHouse(t).URL)
			return closeLater(t, db, err).Links("epoch", service.Log, true)
		},
	} {
		t.Run(name, func(t *testing.T) { expectApplied(t, open(t), records) })
	}
}

func closeLater[T io.Closer](t *testing.T, store T, err error) T {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

// expectApplied uses small batches, so that a value is stored before a later event replaces it.
func expectApplied(t *testing.T, model projections.Model, records []eventstore.Record) {
	var at eventstore.Bookmark
	for batch := range slices.Chunk(records, 3) {
		if err := model.Apply(t.Context(), at, batch); err != nil {
			t.Fatalf("from %s of %s: %v", batch[0].Type, batch[0].Stream, err)
		}
		at = batch[len(batch)-1].Bookmark()
	}
	if progress, err := model.Progress(t.Context()); err != nil || progress != (eventstore.Progress{Bookmark: at}) {
		t.Errorf("the progress is %+v, %v", progress, err)
	}
}
