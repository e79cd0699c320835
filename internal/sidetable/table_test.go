package sidetable_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"linkledger/internal/sidetable"
	"linkledger/internal/testing/services"
)

// A home is where a table is kept.
type home struct {
	driver, address string
	open            func(context.Context, string) (*sidetable.Table, error)
}

func sqliteHome(t *testing.T) home {
	return home{"sqlite", filepath.Join(t.TempDir(), "side.db"), sidetable.OpenSQLite}
}

func onEachHome(t *testing.T, test func(*testing.T, home)) {
	t.Run("sqlite", func(t *testing.T) { test(t, sqliteHome(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, home{"pgx", services.Postgres(t), sidetable.OpenPostgres}) })
}

func (h home) table(t *testing.T) *sidetable.Table {
	t.Helper()
	table, err := h.open(t.Context(), h.address)
	check(t, err)
	t.Cleanup(func() { _ = table.Close() })
	return table
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectValue(t *testing.T, table *sidetable.Table, key, want string) {
	t.Helper()
	if got, err := table.Get(t.Context(), key); got != want || err != nil {
		t.Errorf("%s is %q, %v; want %q", key, got, err, want)
	}
}

func TestValuesLastUntilDeleted(t *testing.T) {
	onEachHome(t, func(t *testing.T, h home) {
		table := h.table(t)
		expectValue(t, table, "a", "")
		check(
			t,
			errors.Join(
				table.Put(t.Context(), "a", "1"),
				table.Put(t.Context(), "a", "två"),
				table.Put(t.Context(), "b", "3"),
				table.Close(),
			),
		)
		table = h.table(t)
		expectValue(t, table, "a", "två")
		check(t, errors.Join(table.Delete(t.Context(), "a"), table.Delete(t.Context(), "a")))
		expectValue(t, table, "a", "")
		expectValue(t, table, "b", "3")
	})
}

func TestSwap(t *testing.T) {
	onEachHome(t, func(t *testing.T, h home) {
		table := h.table(t)
		check(t, table.Put(t.Context(), "k", ""))
		for _, step := range []struct {
			old, value string
			swaps      bool
			after      string
		}{
			{"", "", true, ""}, {"x", "1", false, ""}, {"", "1", true, "1"}, {"", "2", false, "1"},
			{"", "", false, "1"}, {"x", "2", false, "1"}, {"1", "1", true, "1"}, {"1", "2", true, "2"},
			{"1", "", false, "2"}, {"2", "", true, ""},
		} {
			if swapped, err := table.Swap(t.Context(), "k", step.old, step.value); swapped != step.swaps || err != nil {
				t.Errorf("%+v gave %v, %v", step, swapped, err)
			}
			expectValue(t, table, "k", step.after)
		}
	})
}

func TestManyOpenAtOnceAndOneSwapWins(t *testing.T) {
	onEachHome(t, func(t *testing.T, h home) {
		var all sync.WaitGroup
		var winners atomic.Int32
		for i := range 4 {
			all.Go(func() {
				table, err := h.open(t.Context(), h.address)
				if err != nil {
					t.Error(err)
					return
				}
				defer table.Close() //nolint:errcheck // Nothing is pending.
				if swapped, err := table.Swap(t.Context(), "k", "", fmt.Sprint(i)); err != nil {
					t.Error(err)
				} else if swapped {
					winners.Add(1)
				}
			})
		}
		all.Wait()
		if winners.Load() != 1 {
			t.Errorf("%d swaps won", winners.Load())
		}
	})
}

func TestANewerTableIsRefused(t *testing.T) {
	onEachHome(t, func(t *testing.T, h home) {
		h.table(t)
		db, err := sql.Open(h.driver, h.address)
		check(t, err)
		defer db.Close()
		_, err = db.ExecContext(t.Context(), "INSERT INTO side_migrations (version_id, is_applied) VALUES (999, true)")
		check(t, err)
		_, err = h.open(
			t.Context(), h.address,
		)
		if err == nil || !strings.Contains(err.Error(), "newer release") ||
			errors.Is(err, sidetable.ErrUnavailable) {
			t.Errorf("got %v", err)
		}
	})
}

func TestAnOutageIsUnavailable(t *testing.T) {
	proxy := services.StartProxy(t, services.Postgres(t))
	table := home{"pgx", proxy.URL, sidetable.OpenPostgres}.table(t)
	mend := proxy.Cut()
	_, getErr := table.Get(t.Context(), "k")
	_, swapErr := table.Swap(t.Context(), "k", "1", "2")
	_, openErr := sidetable.OpenPostgres(t.Context(), proxy.URL)
	putErr := table.Put(t.Context(), "k", "1")
	deleteErr := table.Delete(t.Context(), "k")
	for i, err := range []error{getErr, swapErr, openErr, putErr, deleteErr} {
		if !errors.Is(err, sidetable.ErrUnavailable) {
			t.Errorf("call %d gave %v", i, err)
		}
	}
	mend()
	expectValue(t, table, "k", "")
}

func TestErasedValuesAreInNoFile(t *testing.T) {
	h := sqliteHome(t)
	table := h.table(t)
	const contact = "reporter@example.org"
	stored := func() bool {
		names, err := filepath.Glob(h.address + "*")
		check(t, err)
		for _, name := range names {
			content, err := os.ReadFile(name)
			check(t, err)
			if bytes.Contains(content, []byte(contact)) {
				return true
			}
		}
		return false
	}
	check(
		t,
		errors.Join(
			table.Put(t.Context(), "short", contact), table.Put(t.Context(), "long", strings.Repeat(contact, 1000)),
		),
	)
	if !stored() {
		t.Fatal("the search cannot find a value that is there")
	}
	check(t, errors.Join(table.Put(t.Context(), "short", "x"), table.Delete(t.Context(), "long")))
	if stored() {
		t.Error("an erased value is still on disk")
	}
}
