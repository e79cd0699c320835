package webhooks

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"linkledger/domain"
	"linkledger/internal/sidetable"
)

func TestEventsThatFindAQueueFullAreCounted(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	table, err := sidetable.OpenSQLite(ctx, filepath.Join(t.TempDir(), "side.db"))
	check(err)
	defer func() { check(table.Close()) }()
	s := New(Config{Side: table, Now: time.Now})
	hook := domain.Webhook{WebhookAdded: domain.WebhookAdded{WebhookID: "shop.1"}}
	// A queue is measured by its two ends, so these leave room for one more.
	for _, end := range []domain.WebhookEvent{{ID: "a", Place: 1}, {ID: "b", Place: maxQueued - 1}} {
		row, err := rowOf(queueKey(hook.WebhookID, end), end)
		check(err)
		check(table.Put(ctx, row.Key, row.Value))
	}
	for range 2 {
		rows, err := s.enqueued(ctx, hook, []domain.WebhookEvent{{ID: "c"}, {ID: "d"}})
		check(err)
		check(table.PutRows(ctx, rows))
	}
	queued, err := s.store.queued(ctx, hook.WebhookID, 10)
	check(err)
	dropped, _, err := load[int](ctx, s.store, droppedKey(hook.WebhookID))
	check(err)
	if len(queued) != 3 || queued[2].ID != "c" || dropped != 3 {
		t.Errorf("the queue is %v, and %d were dropped", queued, dropped)
	}
}

func TestSlowFailingAndUntriedEndpointsTakeNoPlaceOfAHealthyOne(t *testing.T) {
	var waiting []ticket
	for i := range 5000 {
		id := fmt.Sprint("owner", i)
		poor := []health{slow, failing, healthOf(domain.WebhookProgress{})}[i%3]
		waiting = append(waiting, ticket{Webhook: domain.WebhookID(id), Sponsor: domain.AccountID(id), Health: poor})
	}
	for i := range 10 {
		waiting = append(waiting, ticket{Webhook: domain.WebhookID(fmt.Sprint("team", i)), Sponsor: "busy"})
	}
	prompt := ticket{Webhook: "prompt", Sponsor: "owner0"}
	admitted, _ := newPlaces(ownersLane).admit(append(waiting, prompt))
	if len(admitted) != 16+16+32+4+1 || admitted[len(admitted)-1].ticket != prompt {
		t.Errorf("%d were admitted", len(admitted))
	}
}

func TestStalledTurnsGiveUpTheirPlacesWithinALimitButNotTheirShares(t *testing.T) {
	for sponsors, want := range map[int]int{20: 20 * 4, 5000: 512} {
		var waiting []ticket
		for i := range 5000 {
			sponsor := domain.AccountID(fmt.Sprint(i % sponsors))
			waiting = append(waiting, ticket{Webhook: domain.WebhookID(fmt.Sprint(i)), Sponsor: sponsor})
		}
		places := newPlaces(ownersLane)
		for range 20 {
			var admitted []*runningTurn
			admitted, waiting = places.admit(waiting)
			for _, turn := range admitted {
				turn.stalled.Store(true)
			}
		}
		if len(places.running) != want {
			t.Errorf("%d sponsors have %d turns, want %d", sponsors, len(places.running), want)
		}
	}
}
