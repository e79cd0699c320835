package webhooks

import (
	"slices"
	"sync/atomic"
	"time"

	"linkledger/domain"
)

// A health is how an endpoint took its latest event. Each has places of its own in a lane, so that webhooks wait only
// for those that are doing no better.
type health string

const (
	healthy health = ""
	untried health = "untried"
	failing health = "failing"
	slow    health = "slow"
)

// slowAttempt is how long an attempt takes before its endpoint counts as slow.
const slowAttempt = 2 * time.Second

func healthOf(progress domain.WebhookProgress) health {
	i := slices.IndexFunc(progress.Recent, func(d domain.Delivery) bool { return !d.IsTest() })
	switch {
	case i < 0:
		return untried
	case progress.Recent[i].Took >= slowAttempt:
		return slow
	case !progress.Recent[i].Delivered():
		return failing
	}
	return healthy
}

const (
	// A turn whose attempt has had no answer for stallTime is stalled. It only waits for its endpoint, so it gives up
	// its place. Otherwise endpoints that begin to hang together would hold up those that are still well.
	stallTime = time.Second
	// turnsPerPlace bounds the turns with stalled ones counted, and so the connections that are open.
	turnsPerPlace = 8
)

// A runningTurn is what a lane knows of a turn that has not ended.
type runningTurn struct {
	ticket  ticket
	stalled atomic.Bool
}

// places decides which turns a lane runs.
type places struct {
	kind    laneKind
	running map[domain.WebhookID]*runningTurn
}

func newPlaces(kind laneKind) places {
	return places{kind: kind, running: map[domain.WebhookID]*runningTurn{}}
}

// admit gives turns to those of the tickets that there is room for, in order. It reuses the slice for the rest.
func (p places) admit(waiting []ticket) (admitted []*runningTurn, rest []ticket) {
	used := usage{places: map[health]int{}, turns: map[health]int{}, shares: map[share]int{}}
	for _, turn := range p.running {
		used.add(turn)
	}
	rest = waiting[:0]
	for _, t := range waiting {
		if p.isRunning(t) || !used.leavesRoomFor(t, p.kind) {
			rest = append(rest, t)
			continue
		}
		turn := &runningTurn{ticket: t}
		p.running[t.Webhook] = turn
		used.add(turn)
		admitted = append(admitted, turn)
	}
	return admitted, rest
}

func (p places) isRunning(t ticket) bool { return p.running[t.Webhook] != nil }

// A usage counts what running turns take up. A stalled one still counts against its sponsor's share.
type usage struct {
	places, turns map[health]int
	shares        map[share]int
}

type share struct {
	sponsor domain.AccountID
	health  health
}

func (u usage) add(turn *runningTurn) {
	t := turn.ticket
	u.turns[t.Health]++
	u.shares[share{t.Sponsor, t.Health}]++
	if !turn.stalled.Load() {
		u.places[t.Health]++
	}
}

func (u usage) leavesRoomFor(t ticket, kind laneKind) bool {
	return u.places[t.Health] < kind.places[t.Health] &&
		u.turns[t.Health] < kind.places[t.Health]*turnsPerPlace &&
		u.shares[share{t.Sponsor, t.Health}] < kind.share
}
