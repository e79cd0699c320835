package storetest

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/eventstore"
)

func racingAppends(t *testing.T, l log) {
	clients := []log{l, l.client()}
	contested := l.stream("launch")
	var wins atomic.Int32
	var racers sync.WaitGroup
	for i := range 20 {
		client := clients[i%len(clients)]
		racers.Go(func() {
			if _, err := client.try(Records(contested, 0, 2)); err == nil {
				wins.Add(1)
			} else if !errors.Is(err, eventstore.ErrConflict) {
				t.Errorf("a racer got %v", err)
			}
		})
		racers.Go(func() {
			if _, err := client.try(Records(l.stream(fmt.Sprint(i)), 0, 1)); err != nil {
				t.Errorf("a bystander got %v", err)
			}
		})
	}
	racers.Wait()
	if stored := len(l.read(contested)); wins.Load() != 1 || stored != 2 {
		t.Errorf("%d racers won and %d records were stored; want 1 and 2", wins.Load(), stored)
	}
}

func followerSkipsNothing(t *testing.T, l log) {
	const writers, appends = 12, 40
	clients := []log{l.client(), l.client(), l.client(), l.client()}
	var writing sync.WaitGroup
	for w := range writers {
		writing.Go(func() {
			for revision := range domain.Revision(appends) {
				if _, err := clients[w%len(clients)].try(Records(l.stream(fmt.Sprint(w)), revision, 1)); err != nil {
					t.Error(err)
					return
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { writing.Wait(); close(done) }()
	defer writing.Wait()

	var seen []eventstore.Record
	for after, finished := l.start, false; !finished; {
		select {
		case <-done:
			finished = true
		case <-time.After(100 * time.Microsecond):
		}
		head := l.head()
		for _, record := range l.readAll(after, writers*appends) {
			after = record.Position
			seen = append(seen, record)
		}
		if after.Before(head) {
			t.Fatalf("a read begun after the head was %v ended at %v", head, after)
		}
	}
	final := l.readAll(l.start, 2*writers*appends)
	if len(final) != writers*appends || !slices.Equal(idsOf(seen), idsOf(final)) {
		t.Errorf(
			"the follower saw %d records and the log holds %d; want the same %d",
			len(seen), len(final), writers*appends,
		)
	}
}
