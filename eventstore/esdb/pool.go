package esdb

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	client "github.com/EventStore/EventStore-Client-Go/v4/esdb"
)

const (
	// leaderTries allows for a redirect, and for an election during it.
	leaderTries = 3
	// connectPause is the time between attempts to reach a server that is down. Other calls fail at once.
	connectPause = 200 * time.Millisecond
	// leaderPause is longer, because each failed redirect leaves a gRPC channel
	// that the client never closes, and that gRPC stops only after 30 idle minutes.
	leaderPause = time.Second
)

// A pool lends each client to one call at a time, and replaces any that fails.
//
// Version 4.2.0 of the client is not safe to share, or to keep after a failure. If it fails to reconnect, the calls
// that are queued for its connection hang, and closing it makes them panic. If it succeeds, it leaks the old
// connection. After a failed read it may not try to reconnect at all. So each client has one caller, which leaves
// nobody queued, and is closed at its first failure, before it can try to reconnect.
type pool struct {
	config client.Configuration
	slots  chan struct{}
	// open ends when the pool is closed.
	open context.Context
	shut context.CancelFunc

	mu   sync.Mutex
	idle []*client.Client
	// down is why the leader could not be reached, and nextTry is when to find out again.
	down    error
	nextTry time.Time
}

// An operation is one use of a client. It may be run again, or left to finish with nobody waiting.
type operation[T any] func(context.Context, *client.Client) (T, error)

func newPool(config client.Configuration, size int) *pool {
	p := &pool{config: config, slots: make(chan struct{}, size)}
	p.open, p.shut = context.WithCancel(context.Background())
	return p
}

// run returns as soon as ctx ends or the pool closes. The client ignores contexts while it connects,
// so the operation has its own goroutine, whose slot bounds how many can be left behind.
func run[T any](ctx context.Context, p *pool, op operation[T]) (T, error) {
	var none T
	if err := ctx.Err(); err != nil {
		return none, err
	}
	select {
	case p.slots <- struct{}{}:
	case <-ctx.Done():
		return none, ctx.Err()
	case <-p.open.Done():
		return none, errClosed
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var value T
	done := make(chan error, 1)
	go func() {
		defer func() { <-p.slots }()
		done <- p.lend(func(c *client.Client) (err error) {
			value, err = op(ctx, c)
			return err
		})
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	case <-p.open.Done():
		return none, errClosed
	}
}

func (p *pool) lend(use func(*client.Client) error) (err error) {
	c, err := p.take()
	if err != nil {
		return err
	}
	defer func() {
		// The client panics on a reply that it does not know.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the client panicked: %v", cause)
		}
		p.giveBack(c, err)
	}()
	// This connects a new client, and asks the server nothing otherwise.
	version, err := c.GetServerVersion()
	if err == nil {
		err = checkVersion(*version)
	}
	if err != nil {
		return fmt.Errorf("%w: %w", errConnect, err)
	}
	for range leaderTries {
		// On hearing that this is not the leader, the client moves to the node that is.
		if err = use(c); !hasCode(err, client.ErrorCodeNotLeader) {
			break
		}
	}
	return err
}

func (p *pool) take() (*client.Client, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.open.Err() != nil {
		return nil, errClosed
	}
	if last := len(p.idle) - 1; last >= 0 {
		c := p.idle[last]
		p.idle = p.idle[:last]
		return c, nil
	}
	if p.down != nil {
		if time.Now().Before(p.nextTry) {
			return nil, p.down
		}
		p.nextTry = time.Now().Add(connectPause)
	}
	return client.NewClient(&p.config)
}

func (p *pool) giveBack(c *client.Client, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case errors.Is(err, errConnect):
		p.down = err
		p.nextTry = time.Now().Add(connectPause)
	case hasCode(err, client.ErrorCodeNotLeader):
		p.down = err
		p.nextTry = time.Now().Add(leaderPause)
	default:
		p.down = nil
	}
	p.idle = append(p.idle, c)
	// After a failure, close the idle clients too. They are probably on the same node, and would each fail a call.
	if !leavesClientSound(err) || p.open.Err() != nil {
		p.closeIdle()
	}
}

// close does not wait: a client that is in use is closed when it is given back.
func (p *pool) close() {
	p.shut()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closeIdle()
}

func (p *pool) closeIdle() {
	for _, c := range p.idle {
		_ = c.Close() // It neither blocks nor fails.
	}
	p.idle = nil
}
