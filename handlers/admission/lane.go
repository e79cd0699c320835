package admission

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"linkledger/domain"
	"linkledger/handlers/problem"
)

// A Lane is a kind of request. Requests in one lane never wait for those in another.
type Lane int

// The lanes.
const (
	// Ordinary requests change or read one thing.
	Ordinary Lane = iota
	// Takedowns are for callers who may moderate or administer. Anyone else gets the ordinary one.
	Takedowns
	// Lists are searches, statistics and the console's pages.
	Lists
	// Large requests have a body or an answer of many megabytes.
	Large
	// Uploads are imports in the console, which may run for minutes.
	Uploads
	// PublicAudit is for strangers who ask for proofs, so that they never hold up a report or a sign-in.
	// An account that asks for this lane gets the ordinary one.
	PublicAudit
	// SignOns wait for the identity provider, so that its outage never holds up a sign-in with a key.
	SignOns
	// WebhookTests wait for an endpoint that their sender chose.
	WebhookTests

	strangers
	keyChecks
)

func newLanes() map[Lane]*lane {
	return map[Lane]*lane{
		Ordinary:  newLane(laneSize{name: "requests", total: 256, share: 32, queue: 224, wait: 2 * time.Second}),
		Takedowns: newLane(laneSize{name: "takedowns", total: 64, share: 16, queue: 240, wait: 2 * time.Second}),
		Lists:     newLane(laneSize{name: "lists and pages", total: 64, share: 4, queue: 124, wait: 5 * time.Second}),
		Large:     newLane(laneSize{name: "large requests", total: 8, share: 1, queue: 31, wait: 10 * time.Second}),
		Uploads:   newLane(laneSize{name: "uploads", total: 8, share: 1, queue: 1, wait: 2 * time.Second}),
		PublicAudit: newLane(
			laneSize{name: "public audit requests", total: 64, share: 4, queue: 28, wait: 2 * time.Second},
		),
		WebhookTests: newLane(
			laneSize{name: "webhook tests", total: 32, share: 1, queue: 7, wait: 2 * time.Second},
		),
		SignOns:   newLane(laneSize{name: "single sign-ons", total: 64, share: 16, queue: 112, wait: 5 * time.Second}),
		strangers: newLane(laneSize{name: "public requests", total: 128, share: 16, queue: 112, wait: 2 * time.Second}),
		keyChecks: newLane(laneSize{name: "key checks", total: 64, share: 8, queue: 1016, wait: 2 * time.Second}),
	}
}

type laneSize struct {
	// name is what refusals call the lane's requests.
	name string
	// total is how many run at once, and share is how many of those one sender may have.
	total, share int
	// queue is how many more of one sender's may wait for a turn, and wait is for how long.
	queue int
	wait  time.Duration
}

// A sender is an account or, for a request with none, the client's network.
type sender struct {
	account domain.AccountID
	network netip.Prefix
}

// A lane gives out turns. A request first waits for one of its sender's, and only then for one of the lane's. So the
// lane's own queue holds at most one share of each sender, and they are served in turn.
type lane struct {
	laneSize
	turns *semaphore.Weighted

	mu sync.Mutex
	// shares has only the senders with a request that is running or waiting.
	shares map[sender]*share
}

type share struct {
	turns    *semaphore.Weighted
	requests int
}

func newLane(size laneSize) *lane {
	return &lane{laneSize: size, turns: semaphore.NewWeighted(int64(size.total)), shares: map[sender]*share{}}
}

func (l *lane) enter(ctx context.Context, from sender) (leave func(), err error) {
	own, hasRoom := l.join(from)
	if !hasRoom {
		return nil, l.shareIsFull(from)
	}
	deadline := time.Now().Add(l.wait)
	if !takeTurn(ctx, own.turns, deadline) {
		l.part(from)
		return nil, l.shareIsFull(from)
	}
	if !takeTurn(ctx, l.turns, deadline) {
		own.turns.Release(1)
		l.part(from)
		return nil, overloaded(l.name, l.total, "all clients")
	}
	return func() {
		l.turns.Release(1)
		own.turns.Release(1)
		l.part(from)
	}, nil
}

func takeTurn(ctx context.Context, turns *semaphore.Weighted, deadline time.Time) bool {
	if turns.TryAcquire(1) {
		return true
	}
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	return turns.Acquire(ctx, 1) == nil
}

// join counts one more request of a sender, unless its queue is full.
func (l *lane) join(from sender) (*share, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own := l.shares[from]
	if own == nil {
		own = &share{turns: semaphore.NewWeighted(int64(l.share))}
		l.shares[from] = own
	}
	if own.requests == l.share+l.queue {
		return nil, false
	}
	own.requests++
	return own, true
}

// part undoes join.
func (l *lane) part(from sender) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shares[from].requests--
	if l.shares[from].requests == 0 {
		delete(l.shares, from)
	}
}

func (l *lane) shareIsFull(from sender) error {
	if from.account == "" {
		return overloaded(l.name, l.share, "one address")
	}
	return overloaded(l.name, l.share, "one account")
}

func overloaded(what string, limit int, whose string) error {
	detail := fmt.Sprintf("too many %s are under way: the limit is %d at once for %s. Nothing was changed; "+
		"repeat the request", what, limit, whose)
	return problem.New(http.StatusServiceUnavailable, problem.Overloaded, "", detail)
}
