package limits

import (
	"context"
	"fmt"
	"time"

	"github.com/maypok86/otter/v2"

	"linkledger/domain"
)

// maxSubjects bounds each local table. A full table keeps its busiest subjects, so a flood of new addresses does not
// reset the count of one that is being limited.
const maxSubjects = 50_000

// A counter holds subjects (addresses, accounts or links) to a rate. It counts in this process as well as in Redis,
// so that nobody's count starts again when Redis goes down.
type counter[Subject comparable] struct {
	name    string
	shared  *shared
	windows *otter.Cache[Subject, *window]
}

func newCounter[Subject comparable](name string, shared *shared) counter[Subject] {
	return counter[Subject]{
		name:    name,
		shared:  shared,
		windows: otter.Must(&otter.Options[Subject, *window]{MaximumSize: maxSubjects}),
	}
}

// take counts one, and gives how long the subject must wait, which is zero if it may go on.
func (c counter[Subject]) take(ctx context.Context, subject Subject, rate Rate) time.Duration {
	if rate.off() {
		return 0
	}
	local, _ := c.windows.ComputeIfAbsent(subject, func() (*window, bool) { return &window{}, false })
	wait := local.take(rate)
	if wait > 0 || !c.shared.usable() {
		return wait
	}
	count, left, err := c.shared.count(ctx, c.name, rate.Window, fmt.Sprint(subject))
	if err != nil {
		return 0
	}
	return local.merge(rate, count, left)
}

// giveBack undoes a take that succeeded.
func (c counter[Subject]) giveBack(ctx context.Context, subject Subject, rate Rate) {
	if rate.off() {
		return
	}
	if local, found := c.windows.GetIfPresent(subject); found {
		local.giveBack()
	}
	if c.shared.usable() {
		c.shared.uncount(ctx, c.name, rate.Window, fmt.Sprint(subject))
	}
}

// wait gives what is left of the wait of a subject that this process has refused.
func (c counter[Subject]) wait(subject Subject) time.Duration {
	if local, found := c.windows.GetIfPresent(subject); found {
		return local.wait()
	}
	return 0
}

// refusal is nil if there is no wait.
func (c counter[Subject]) refusal(rate Rate, wait time.Duration) error {
	if wait == 0 {
		return nil
	}
	return c.limit(rate, wait).Refusal()
}

func (c counter[Subject]) limit(rate Rate, wait time.Duration) domain.Limit {
	return domain.Limit{Name: c.name, Quota: rate.Count, Window: rate.Window, RetryAfter: wait}
}
