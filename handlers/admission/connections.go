package admission

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
	"linkledger/handlers/visitor"
)

// How long a connection is safe from being closed to make room, after each step of a request.
const (
	graceAfterAccept  = 500 * time.Millisecond
	graceAfterHeaders = 3 * time.Second
	// graceWithTurn is longer than any request. The lanes bound how many connections have it.
	graceWithTurn = time.Hour
	// graceAfterAnswer lets the end of the answer leave its buffer.
	graceAfterAnswer = 100 * time.Millisecond
)

const (
	// sampleSize is how many connections are compared to choose one. Looking at all would slow down accepting.
	sampleSize = 32
	// roomPoll is how often a full table is searched again.
	roomPoll = 5 * time.Millisecond
	// An address has too many connections if it has more than fewConnections, and more than perFreePlace for each place
	// that is free. Alone, it can so fill three quarters of the table.
	fewConnections = 8
	perFreePlace   = 3
	// quickSearch is how many connections are looked at for such an address, since a flood must be cheap to turn away.
	quickSearch = 256
)

// LimitConnections makes a server keep at most that many connections. To make room for a new client it closes one that
// is idle or stalled, of the address that has the most. If there is none, new clients wait until there is. Meanwhile
// no request keeps its connection alive, or a client that never pauses could hold every connection for good.
//
// Clients are accepted in order, so one that waits holds up all the later ones. An address with too many connections
// therefore never waits: its new connection replaces an unused one, or is closed. A proxy stands for many clients, and
// is not held to that.
func LimitConnections(server *http.Server, limit int, proxies visitor.Proxies) {
	table := &connections{
		limit:   limit,
		proxies: proxies,
		began:   time.Now(),
		open:    connectionSet{},
		byPeer:  map[netip.Prefix]connectionSet{},
	}
	server.RegisterOnShutdown(func() { table.shuttingDown.Store(true) })
	server.ConnContext = table.accept
	server.ConnState = func(socket net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			table.forget(socket)
		}
	}
	handler := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := connectionOf(r.Context())
		c.keepFor(graceAfterHeaders)
		c.answered.Store(false)
		if table.clientWaits.Load() {
			w.Header().Set("Connection", "close")
		}
		handler.ServeHTTP(w, r)
		c.keepFor(graceAfterAnswer)
		c.answered.Store(true)
	})
}

type connections struct {
	limit        int
	proxies      visitor.Proxies
	began        time.Time
	shuttingDown atomic.Bool
	// clientWaits means that the table is full, and that no connection can be closed yet for a new client.
	clientWaits atomic.Bool

	mu     sync.Mutex
	open   connectionSet
	byPeer map[netip.Prefix]connectionSet
}

type connectionSet map[net.Conn]*connection

// now counts from the table's start, so that a time fits in an atomic integer.
func (t *connections) now() int64 { return int64(time.Since(t.began)) }

type connection struct {
	table     *connections
	socket    net.Conn
	peer      netip.Prefix
	graceEnds atomic.Int64
	// answered means that its client is not waiting for anything, and loses least if it is closed.
	answered atomic.Bool
}

type connectionContextKey struct{}

// connectionOf gives nil on a server with no limit.
func connectionOf(ctx context.Context) *connection {
	found, _ := ctx.Value(connectionContextKey{}).(*connection)
	return found
}

func (c *connection) keepFor(grace time.Duration) {
	if c != nil {
		c.graceEnds.Store(c.table.now() + int64(grace))
	}
}

// accept runs before the server takes its next connection, so the limit is never passed by more than one.
func (t *connections) accept(ctx context.Context, socket net.Conn) context.Context {
	address := addressOf(socket.RemoteAddr())
	peer := domain.NetworkOf(address)
	mayBeProxy := t.proxies.Trusts(address) || address == addressOf(socket.LocalAddr())
	if !mayBeProxy && t.hasTooMany(peer) && !t.closeUnused(t.replaceableBy(peer), quickSearch) {
		_ = socket.Close() // The server's first read then fails, and it lets the connection go.
		return ctx
	}
	t.makeRoom()
	added := &connection{table: t, socket: socket, peer: peer}
	added.keepFor(graceAfterAccept)
	t.remember(added)
	return context.WithValue(ctx, connectionContextKey{}, added)
}

func addressOf(end net.Addr) netip.Addr {
	withPort, _ := netip.ParseAddrPort(end.String())
	return withPort.Addr().Unmap().WithZone("")
}

func (t *connections) hasTooMany(peer netip.Prefix) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	free := t.limit - len(t.open)
	return len(t.byPeer[peer]) > max(fewConnections, perFreePlace*free)
}

// replaceableBy gives the connections that a new one may replace: if its address has most of them, only its own.
func (t *connections) replaceableBy(peer netip.Prefix) connectionSet {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byPeer[peer]) > len(t.open)/2 {
		return t.byPeer[peer]
	}
	return t.open
}

func (t *connections) makeRoom() {
	defer t.clientWaits.Store(false)
	for t.isFull() && !t.shuttingDown.Load() {
		if !t.closeUnused(t.open, t.limit) {
			t.clientWaits.Store(true)
			time.Sleep(roomPoll)
		}
	}
}

// closeUnused looks at some connections for one to close, and reports whether it found one.
func (t *connections) closeUnused(among connectionSet, lookAt int) bool {
	unused := t.chooseUnused(among, lookAt)
	if unused == nil {
		return false
	}
	t.forget(unused.socket)
	_ = unused.socket.Close() // It fails only if it is closed already.
	return true
}

func (t *connections) isFull() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) >= t.limit
}

// chooseUnused gives a connection whose grace has ended, or nil.
func (t *connections) chooseUnused(among connectionSet, lookAt int) (chosen *connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	compared := 0
	// A map is ranged over from a random place.
	for _, candidate := range among {
		if lookAt == 0 {
			break
		}
		lookAt--
		if candidate.graceEnds.Load() > now {
			continue
		}
		if chosen == nil || t.goesBefore(candidate, chosen) {
			chosen = candidate
		}
		compared++
		if compared == sampleSize {
			break
		}
	}
	return chosen
}

func (t *connections) goesBefore(a, b *connection) bool {
	if len(t.byPeer[a.peer]) != len(t.byPeer[b.peer]) {
		return len(t.byPeer[a.peer]) > len(t.byPeer[b.peer])
	}
	if a.answered.Load() != b.answered.Load() {
		return a.answered.Load()
	}
	return a.graceEnds.Load() < b.graceEnds.Load()
}

func (t *connections) remember(added *connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[added.socket] = added
	if t.byPeer[added.peer] == nil {
		t.byPeer[added.peer] = connectionSet{}
	}
	t.byPeer[added.peer][added.socket] = added
}

func (t *connections) forget(socket net.Conn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	closed := t.open[socket]
	if closed == nil {
		return
	}
	delete(t.open, socket)
	delete(t.byPeer[closed.peer], socket)
	if len(t.byPeer[closed.peer]) == 0 {
		delete(t.byPeer, closed.peer)
	}
}
