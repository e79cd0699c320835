package storetest

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"linkledger/eventstore"
)

func (l log) firstOf(name string) eventstore.Record { return Records(l.stream(name), 0, 1)[0] }

// has reports whether a record is in the log.
func (l log) has(record eventstore.Record) bool {
	l.t.Helper()
	stored := l.read(record.Stream)
	return len(stored) > 0 && stored[0].ID == record.ID
}

// SharesCommits checks a store that can write a pair in one commit.
func SharesCommits(t *testing.T, store eventstore.Store) {
	t.Helper()
	_, wroteBoth, err := store.AppendPair(t.Context(), Records("link-a", 0, 1)[0], Records("link-b", 0, 1)[0])
	if err != nil || !wroteBoth {
		t.Errorf("a new pair gave %t, %v", wroteBoth, err)
	}
}

func pairs(t *testing.T, l log) {
	first, second := l.firstOf("key"), l.firstOf("link")
	position, wroteBoth, err := l.AppendPair(t.Context(), first, second)
	l.check(err)
	if !l.has(first) || l.has(second) != wroteBoth || position != l.head() {
		t.Errorf("it said %t at %v, and the log has %v", wroteBoth, position, l.readAll(l.start, 10))
	}

	late := l.firstOf("late")
	if _, wroteBoth, err := l.AppendPair(t.Context(), first, late); err != nil || wroteBoth || l.has(late) {
		t.Errorf("a repeat of the first gave %t, %v", wroteBoth, err)
	}
	_, wroteBoth, err = l.AppendPair(t.Context(), l.firstOf("key"), late)
	if !errors.Is(err, eventstore.ErrConflict) || wroteBoth || l.has(late) {
		t.Errorf("a conflict of the first gave %t, %v", wroteBoth, err)
	}

	l.append(Records(l.stream("taken"), 0, 1))
	first, second = l.firstOf("other-key"), l.firstOf("taken")
	position, wroteBoth, err = l.AppendPair(t.Context(), first, second)
	if err != nil || wroteBoth || !l.has(first) || l.has(second) || position != l.head() {
		t.Errorf("a conflict of the second gave %t at %v, %v", wroteBoth, position, err)
	}
}

func racingPairs(t *testing.T, l log) {
	const keys, sendings = 10, 6
	clients := []log{l, l.client()}
	var winners, seconds atomic.Int64
	var racing sync.WaitGroup
	for i := range keys * sendings {
		racing.Go(func() {
			first, second := l.firstOf(fmt.Sprint("key", i/sendings)), l.firstOf(fmt.Sprint("link", i))
			_, wroteBoth, err := clients[i%2].AppendPair(t.Context(), first, second)
			if err == nil {
				winners.Add(1)
			} else if wroteBoth || !errors.Is(err, eventstore.ErrConflict) {
				t.Errorf("a loser got %t, %v", wroteBoth, err)
			}
			if wroteBoth {
				seconds.Add(1)
			}
		})
	}
	racing.Wait()
	if written := len(l.readAll(l.start, 1000)); winners.Load() != keys || written != keys+int(seconds.Load()) {
		t.Errorf("%d won, of which %d wrote both, and the log has %d records", winners.Load(), seconds.Load(), written)
	}
}
