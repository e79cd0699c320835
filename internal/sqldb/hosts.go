package sqldb

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	probeInterval = 250 * time.Millisecond
	// firstProbesWait is how long the first connection waits for every host to answer, if one has said it is writable.
	firstProbesWait = 500 * time.Millisecond
)

var (
	errNotAsked   = errors.New("it has not answered yet")
	errSuperseded = errors.New("it is on an earlier timeline than a primary that this process has used; " +
		"if that one is gone for good, start the process again")
)

// hosts finds the primary among the hosts of one address, by asking each of them several times a second.
//
// The driver alone would take the first host that is writable, and stay there. But a primary that was frozen or cut
// off during a fail-over is still writable when it comes back, and would never show a later block. Each promotion
// begins a higher timeline, so the writable host with the highest is the true primary.
type hosts struct {
	stop    context.CancelFunc
	probing sync.WaitGroup
	// allAsked is closed once every host has answered or failed, or a writable one has waited long enough for that.
	allAsked context.Context
	endWait  context.CancelFunc

	mu  sync.Mutex
	all []*host
	// primary is nil while no host can be used.
	primary *host
	// timeline is the highest that any host has had.
	timeline int64
	// term ends, and closes the primary's connections, when that stops being the primary.
	term    context.Context
	endTerm context.CancelFunc
}

type host struct {
	// ways are the ways to connect to it, such as with TLS and then without.
	ways []*pgconn.FallbackConfig
	// unusable says why it was not writable when it was last asked, and is nil if it was.
	unusable error
}

// hostsOf gives the different hosts that an address names.
func hostsOf(config *pgconn.Config) (all []*host) {
	first := &pgconn.FallbackConfig{Host: config.Host, Port: config.Port, TLSConfig: config.TLSConfig}
	for _, way := range slices.Concat([]*pgconn.FallbackConfig{first}, config.Fallbacks) {
		isSame := func(h *host) bool { return h.ways[0].Host == way.Host && h.ways[0].Port == way.Port }
		i := slices.IndexFunc(all, isSame)
		if i < 0 {
			all = append(all, &host{ways: []*pgconn.FallbackConfig{way}, unusable: errNotAsked})
		} else {
			all[i].ways = append(all[i].ways, way)
		}
	}
	return all
}

// aim makes a configuration connect to this host alone.
func (h *host) aim(config *pgconn.Config) {
	config.Host = h.ways[0].Host
	config.Port = h.ways[0].Port
	config.TLSConfig = h.ways[0].TLSConfig
	config.Fallbacks = h.ways[1:]
}

func (h *host) String() string {
	return net.JoinHostPort(h.ways[0].Host, strconv.Itoa(int(h.ways[0].Port)))
}

// watchHosts keeps a connection to each host, until close is called.
func watchHosts(config *pgconn.Config, all []*host) *hosts {
	ctx, stop := context.WithCancel(context.Background())
	h := &hosts{stop: stop, all: all, endTerm: func() {}}
	h.allAsked, h.endWait = context.WithCancel(ctx)
	for _, host := range all {
		aimed := config.Copy()
		aimed.ValidateConnect = nil // A standby must be asked too.
		host.aim(aimed)
		h.probing.Go(func() { h.watch(ctx, host, &probe{config: aimed}) })
	}
	return h
}

func (h *hosts) close() {
	h.stop()
	h.probing.Wait()
}

func (h *hosts) watch(ctx context.Context, host *host, probe *probe) {
	defer probe.close(ctx)
	for ctx.Err() == nil {
		timeline, err := probe.ask(ctx)
		h.note(host, timeline, err)
		select {
		case <-time.After(probeInterval):
		case <-ctx.Done():
		}
	}
}

// note takes a host's answer. A primary that gives none stays the primary until another host can be used, since it
// may only be slow, or have no connection to spare.
func (h *hosts) note(host *host, timeline int64, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err == nil && timeline < h.timeline {
		err = errSuperseded
	}
	host.unusable = err
	switch {
	case host == h.primary && (errors.Is(err, errReadOnly) || errors.Is(err, errSuperseded)):
		h.use(nil)
	case err == nil && (h.primary == nil || h.primary.unusable != nil || timeline > h.timeline):
		h.use(host)
		h.timeline = timeline
		time.AfterFunc(firstProbesWait, h.endWait)
	}
	if !slices.ContainsFunc(h.all, isNotAsked) {
		h.endWait()
	}
}

func isNotAsked(h *host) bool { return errors.Is(h.unusable, errNotAsked) }

func (h *hosts) use(primary *host) {
	h.endTerm()
	h.primary = primary
	h.term, h.endTerm = context.WithCancel(context.Background())
}

// aim makes a configuration connect to the primary, for as long as that is the primary. Its connections are then
// closed, so that no call goes on waiting for a server that is frozen.
func (h *hosts) aim(ctx context.Context, config *pgconn.Config) error {
	select {
	case <-h.allAsked.Done():
	case <-ctx.Done():
		return ctx.Err()
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.primary == nil {
		return h.whyNone()
	}
	h.primary.aim(config)
	config.DialFunc = dialWithin(h.term, config.DialFunc)
	return nil
}

func (h *hosts) whyNone() error {
	err := errors.New("none of the hosts can be written to")
	for _, host := range h.all {
		err = fmt.Errorf("%w; %s: %w", err, host, host.unusable)
	}
	return err
}

// dialWithin gives connections that are closed when the term ends. A dial that is under way then fails.
func dialWithin(term context.Context, dial pgconn.DialFunc) pgconn.DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(term, cancel)()
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return termConn{Conn: conn, release: context.AfterFunc(term, func() { _ = conn.Close() })}, nil
	}
}

type termConn struct {
	net.Conn
	release func() bool
}

func (c termConn) Close() error {
	c.release()
	return c.Conn.Close()
}
