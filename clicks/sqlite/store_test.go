package sqlite

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/uuid"

	"linkledger/clicks"
	"linkledger/clicks/storetest"
	"linkledger/domain"
)

func TestContract(t *testing.T) {
	storetest.Run(t, func(t *testing.T) clicks.Store {
		store, err := Open(t.Context(), filepath.Join(t.TempDir(), "clicks.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = store.Close() })
		return store
	})
}

func TestARepeatCountsOnceWhetherItsFirstIsWaitingOrFiled(t *testing.T) {
	path := filepath.Join(t.TempDir(), "clicks.db")
	random, noon := rand.New(rand.NewPCG(1, 1)), time.Date(2026, 3, 1, 23, 59, 0, 0, time.UTC)
	var sent []clicks.Click
	want := map[domain.Code]int64{}
	for round := range 40 {
		store, err := Open(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		// Times overlap between rounds, and cross a midnight.
		var batch []clicks.Click
		for range 50 {
			c := clicks.Click{
				ID:   uuid.New(),
				Code: domain.Code(fmt.Sprint(random.IntN(3))),
				Time: noon.Add(time.Duration(3*round+random.IntN(10)) * time.Second),
			}
			sent = append(sent, c)
			batch = append(batch, c, sent[random.IntN(len(sent))])
			want[c.Code]++
		}
		if _, err := store.Add(t.Context(), batch); err != nil {
			t.Fatal(err)
		}
		if round%3 == 0 {
			got, err := store.Totals(t.Context(), []domain.Code{"0", "1", "2"})
			if err != nil || !maps.Equal(got, want) {
				t.Fatalf("round %d: got %v, %v; want %v", round, got, err, want)
			}
		}
		if err := store.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestIdentity(t *testing.T) {
	store, err := Open(t.Context(), filepath.Join(t.TempDir(), "clicks.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	storetest.RunIdentity(t, store)
}
