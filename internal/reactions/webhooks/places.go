package webhooks

import (
	"slices"
	"time"

	"linkledger/domain"
)

// A health is how an endpoint took its latest event. Each has places of its own in a lane, so that webhooks wait only
// for those that are doing no better.
type health string

const (
	healthy health = ""
	failing health = "failing"
	slow    health = "slow"
)

// slowAttempt is how long an attempt takes before its endpoint counts as slow.
const slowAttempt = 2 * time.Second

func healthOf(progress domain.WebhookProgress) health {
	i := slices.IndexFunc(progress.Recent, func(d domain.Delivery) bool { return !d.IsTest() })
	switch {
	case i < 0:
		return healthy
	case progress.Recent[i].Took >= slowAttempt:
		return slow
	case !progress.Recent[i].Delivered():
		return failing
	}
	return healthy
}

// places counts the turns that a lane is running.
type places struct {
	kind     laneKind
	running  map[domain.WebhookID]bool
	byHealth map[health]int
	byShare  map[share]int
}

type share struct {
	sponsor domain.AccountID
	health  health
}

func newPlaces(kind laneKind) *places {
	return &places{
		kind: kind, running: map[domain.WebhookID]bool{}, byHealth: map[health]int{}, byShare: map[share]int{},
	}
}

// admit gives places to those of the tickets that there is room for, in order. It reuses the slice for the rest.
func (p *places) admit(waiting []ticket) (admitted, rest []ticket) {
	rest = waiting[:0]
	for _, t := range waiting {
		if !p.hasRoomFor(t) {
			rest = append(rest, t)
			continue
		}
		p.running[t.Webhook] = true
		p.byHealth[t.Health]++
		p.byShare[share{t.Sponsor, t.Health}]++
		admitted = append(admitted, t)
	}
	return admitted, rest
}

func (p *places) hasRoomFor(t ticket) bool {
	return p.byHealth[t.Health] < p.kind.places[t.Health] &&
		p.byShare[share{t.Sponsor, t.Health}] < p.kind.share &&
		!p.running[t.Webhook]
}

func (p *places) free(t ticket) {
	delete(p.running, t.Webhook)
	p.byHealth[t.Health]--
	p.byShare[share{t.Sponsor, t.Health}]--
}
