package limits

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"linkledger/domain"
)

const (
	// usageLife is how long a reading of Usage, or its failure, is relied on.
	usageLife = 5 * time.Second
	// Refusals use none of the account's rate, so the readings that they cause need a bound of their own.
	rereadEvery = 250 * time.Millisecond
	rereadBurst = 10
)

// A tally estimates one account's totals: the last reading of Usage, and this process's admissions on top.
type tally struct {
	// mu is held during a reading, so that concurrent creates share it and none is admitted while it is under way.
	mu       sync.Mutex
	reading  totals
	readAt   time.Time
	failed   bool
	estimate totals
	// recent are the admissions that a reading may miss, oldest first.
	recent  []*admission
	rereads *rate.Limiter
}

func newTally() *tally {
	return &tally{rereads: rate.NewLimiter(rate.Every(rereadEvery), rereadBurst)}
}

// reserve counts a create, unless the account has all that its tier allows.
func (t *tally) reserve(create *admission, name domain.Tier, tier Tier, read func() (totals, error)) error {
	arrived := time.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	stale := time.Since(t.readAt) >= usageLife
	justRead := t.readAt.After(arrived)
	// The estimate may hold creates that failed, so it is checked before it refuses anything.
	doubtful := !justRead && t.refusal(create, name, tier) != nil
	if stale || (doubtful && t.rereads.Allow()) {
		t.refresh(read)
	}
	if err := t.refusal(create, name, tier); err != nil {
		return err
	}
	for len(t.recent) > 0 && t.recent[0].settled() {
		t.recent = t.recent[1:]
	}
	create.at = time.Now()
	t.recent = append(t.recent, create)
	t.estimate = t.estimate.plus(create.size())
	return nil
}

// release gives back the place of a create that will not be tried.
func (t *tally) release(create *admission) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if i := slices.Index(t.recent, create); i >= 0 {
		t.recent = slices.Delete(t.recent, i, i+1)
		t.estimate = t.estimate.minus(create.size()).atLeast(t.reading)
	}
}

func (t *tally) refusal(create *admission, name domain.Tier, tier Tier) error {
	if t.failed {
		return nil
	}
	allowance := tier.allowance(name, t.estimate)
	return allowance.Take(create.alias)
}

func (t *tally) refresh(read func() (totals, error)) {
	t.recent = slices.DeleteFunc(t.recent, (*admission).settled)
	reading, err := read()
	t.readAt = time.Now()
	t.failed = err != nil
	if t.failed {
		return
	}
	// The reading may hold all of the recent admissions or none. Adding them would count some twice,
	// so the estimate stands as long as it lies between those two cases.
	ceiling := reading
	for _, create := range t.recent {
		ceiling = ceiling.plus(create.size())
	}
	t.reading = reading
	t.estimate = t.estimate.atLeast(reading).atMost(ceiling)
}
