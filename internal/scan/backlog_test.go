package scan

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"linkledger/domain"
)

func deferCodes(t *testing.T, b backlog, account domain.AccountID, count int) {
	t.Helper()
	for i := range count {
		link := domain.Link{Code: domain.Code(fmt.Sprint(account, i))}
		if err := b.add(t.Context(), account, []domain.Link{link}); err != nil {
			t.Error(err)
		}
	}
}

func TestBacklogsTakeTurnsInBatchesAndAFailureLosesNothing(t *testing.T) {
	b := backlog{table: newWorld(t).side}
	deferCodes(t, b, "zoo", 2)
	deferCodes(t, b, "shop", 201)
	errDown := errors.New("down")
	fail := func([]domain.Code) ([]domain.Code, error) { return nil, errDown }
	if _, err := b.takeTurn(t.Context(), fail); !errors.Is(err, errDown) {
		t.Fatalf("a failed turn gave %v", err)
	}
	var turns []string
	note := func(codes []domain.Code) ([]domain.Code, error) {
		turns = append(turns, fmt.Sprintf("%d from %s", len(codes), codes[0]))
		return nil, nil
	}
	for range 4 {
		must(b.takeTurn(t.Context(), note))
	}
	if want := []string{"2 from zoo0", "200 from shop0", "1 from shop200"}; !slices.Equal(turns, want) {
		t.Errorf("the turns were %q, want %q", turns, want)
	}
	if page := must(b.table.Get(t.Context(), queue{Account: "shop"}.pageKey(0))); page != "" {
		t.Errorf("a finished page still holds %q", page)
	}
}

func TestWorkersThatShareABacklogLoseNoLink(t *testing.T) {
	b := backlog{table: newWorld(t).side}
	const workers, each = 3, 20
	var seen sync.Map
	note := func(codes []domain.Code) ([]domain.Code, error) {
		for _, code := range codes {
			seen.Store(code, true)
		}
		return nil, nil
	}
	codeOf := func(n int) domain.Code { return domain.Code(fmt.Sprint("link", n)) }
	var working sync.WaitGroup
	for worker := range workers {
		working.Go(func() {
			for i := range each {
				addErr := b.add(t.Context(), "shop", []domain.Link{{Code: codeOf(worker*each + i)}})
				_, turnErr := b.takeTurn(t.Context(), note)
				if err := errors.Join(addErr, turnErr); err != nil {
					t.Error(err)
				}
			}
		})
	}
	working.Wait()
	for found := true; found; {
		found = must(b.takeTurn(t.Context(), note))
	}
	for n := range workers * each {
		if _, found := seen.Load(codeOf(n)); !found {
			t.Errorf("%s was lost", codeOf(n))
		}
	}
}
