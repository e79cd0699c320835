package simulation

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/eventstore"
)

var (
	errNoRoute    = errors.New("the server cannot be reached")
	errAnswerLost = errors.New("the answer was lost")
)

// A period is the time for which a fault lasts. The zero period is over.
type period struct {
	mu  sync.Mutex
	end time.Time
}

func (p *period) extendTo(end time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if end.After(p.end) {
		p.end = end
	}
}

func (p *period) remaining() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return time.Until(p.end)
}

func (p *period) active() bool { return p.remaining() > 0 }

func (p *period) waitOut() {
	for p.active() {
		time.Sleep(p.remaining())
	}
}

// A server is a store as the network sees it.
type server struct {
	// A server that is down refuses calls. One that is frozen keeps them, and runs them all when it thaws.
	down, frozen period
	// failovers counts the times that another server has taken its place. A call to the old one never reaches the new.
	failovers atomic.Int64
}

// A network is the faults between one machine and every store.
type network struct {
	// paused stands for a process that is not scheduled: it sends nothing, and takes no answer and no request.
	paused period
	// partitioned is a cut between the machine and every store, and cutFromLog leaves it the other stores.
	partitioned, cutFromLog period
	slow, lossy, hintsLost  period
}

// A connection carries one process's calls to one server.
type connection struct {
	world   *world
	machine string
	network *network
	server  *server
	dice    *dice
	// closed ends with the process.
	closed context.Context
}

// call runs an effect on the server, with delays on the way there and back. A caller that gives up does not take its
// call back, so the effect may come after the error.
func call[T any](ctx context.Context, c *connection, effect func(context.Context) (T, error)) (T, error) {
	type answer struct {
		value T
		err   error
	}
	var none T
	failovers := c.server.failovers.Load()
	c.network.paused.waitOut()
	if err := errors.Join(ctx.Err(), c.closed.Err()); err != nil {
		return none, unavailable(err)
	}
	answered := make(chan answer, 1)
	go func() {
		if err := c.travelThere(failovers); err != nil {
			answered <- answer{err: unavailable(err)}
			return
		}
		value, err := effect(context.WithoutCancel(ctx))
		if lost := c.travelBack(); lost != nil {
			answered <- answer{err: unavailable(lost)}
			return
		}
		answered <- answer{value: value, err: err}
	}()
	defer c.network.paused.waitOut()
	var got answer
	select {
	case got = <-answered:
	case <-ctx.Done():
		got.err = unavailable(ctx.Err())
	}
	return got.value, got.err
}

// do is call, for an effect with no result.
func (c *connection) do(ctx context.Context, effect func(context.Context) error) error {
	_, err := call(ctx, c, func(ctx context.Context) (struct{}, error) { return struct{}{}, effect(ctx) })
	return err
}

func unavailable(cause error) error { return fmt.Errorf("%w: %w", eventstore.ErrUnavailable, cause) }

func (c *connection) travelThere(failovers int64) error {
	time.Sleep(c.delay())
	if err := c.crossPartition(); err != nil {
		return err
	}
	c.server.frozen.waitOut()
	if c.server.down.active() || c.server.failovers.Load() != failovers {
		return errNoRoute
	}
	return nil
}

func (c *connection) travelBack() error {
	time.Sleep(c.delay())
	if c.network.lossy.active() && c.dice.oneIn(3) {
		c.world.journal.count("answers lost")
		return errAnswerLost
	}
	return c.crossPartition()
}

// crossPartition fails while the connection is cut: at once, or only when the cut has ended.
func (c *connection) crossPartition() error {
	cut := c.cutFor()
	if cut <= 0 {
		return nil
	}
	if c.dice.oneIn(2) {
		time.Sleep(cut)
	}
	return errNoRoute
}

func (c *connection) cutFor() time.Duration {
	cut := c.network.partitioned.remaining()
	if c.server == &c.world.primary.server {
		cut = max(cut, c.network.cutFromLog.remaining())
	}
	return cut
}

func (c *connection) delay() time.Duration {
	switch {
	case c.network.slow.active():
		return c.dice.between(time.Millisecond, 400*time.Millisecond)
	case c.world.faulty.Load() && c.dice.oneIn(50):
		return c.dice.between(time.Millisecond, 200*time.Millisecond)
	}
	return c.dice.between(50*time.Microsecond, 2*time.Millisecond)
}
