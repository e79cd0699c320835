package simulation

import (
	"hash/fnv"
	"math/rand/v2"
	"sync"
	"time"
)

// dice are one part's random numbers. Each part has its own, so that its draws do not depend on another's.
type dice struct {
	mu     sync.Mutex
	source *rand.Rand
}

func newDice(seed uint64, part string) *dice {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte(part))
	return &dice{source: rand.New(rand.NewPCG(seed, hash.Sum64()))}
}

// below gives a number from 0 to limit-1.
func (d *dice) below(limit int) int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.source.IntN(limit)
}

func (d *dice) oneIn(count int) bool { return d.below(count) == 0 }

// between gives a duration to the nanosecond, so that two goroutines seldom wake at the same instant.
func (d *dice) between(least, most time.Duration) time.Duration {
	d.mu.Lock()
	defer d.mu.Unlock()
	return least + time.Duration(d.source.Int64N(int64(most-least)))
}

func pick[T any](d *dice, among []T) T { return among[d.below(len(among))] }

func shuffle[T any](d *dice, items []T) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.source.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}
