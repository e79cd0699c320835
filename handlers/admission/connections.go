package admission

import (
	"context"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"linkledger/domain"
	"linkledger/handlers/visitor"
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

// Connections holds a port to a number of connections. To make room for a new client it closes one that
// is idle or stalled, of the address that has the most. If there is none, new clients wait until there is. Meanwhile
// no request keeps its connection alive, or a client that never pauses could hold every connection for good.
//
// Clients are accepted in order, so one that waits holds up all the later ones. An address with too many connections
// therefore never waits: its new connection replaces an unused one, or is closed. A proxy stands for many clients, and
// is not held to that.
type Connections struct {
	limit   int
	proxies visitor.Proxies
	began   time.Time
	// clientWaits means that the table is full, and that no connection can be closed yet for a new client.
	clientWaits atomic.Bool

	mu     sync.Mutex
	open   connectionSet
	byPeer map[netip.Prefix]connectionSet
}

type connectionSet map[*Connection]struct{}

// NewConnections makes an empty table.
func NewConnections(limit int, proxies visitor.Proxies) *Connections {
	return &Connections{
		limit:   limit,
		proxies: proxies,
		began:   time.Now(),
		open:    connectionSet{},
		byPeer:  map[netip.Prefix]connectionSet{},
	}
}

// now counts from the table's start, so that a time fits in an atomic integer.
func (t *Connections) now() int64 { return int64(time.Since(t.began)) }

// Admit gives a new socket its place, or closes it and gives nil. It waits for room until the context ends.
// Call it before accepting the next socket, so that the limit is never passed by more than one.
func (t *Connections) Admit(ctx context.Context, socket net.Conn) *Connection {
	address := addressOf(socket.RemoteAddr())
	peer := domain.NetworkOf(address)
	mayBeProxy := t.proxies.Trusts(address) || address == addressOf(socket.LocalAddr())
	if !mayBeProxy && t.hasTooMany(peer) && !t.closeUnused(t.replaceableBy(peer), quickSearch) {
		_ = socket.Close()
		return nil
	}
	t.makeRoom(ctx)
	added := &Connection{Address: address, table: t, socket: socket, peer: peer}
	added.keepFor(graceAfterAccept)
	t.remember(added)
	return added
}

// CloseAll cuts off every connection.
func (t *Connections) CloseAll() {
	t.mu.Lock()
	open := slices.Collect(maps.Keys(t.open))
	t.mu.Unlock()
	for _, c := range open {
		c.Close()
	}
}

func addressOf(end net.Addr) netip.Addr {
	tcp, _ := end.(*net.TCPAddr)
	return tcp.AddrPort().Addr().Unmap().WithZone("")
}

func (t *Connections) hasTooMany(peer netip.Prefix) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	free := t.limit - len(t.open)
	return len(t.byPeer[peer]) > max(fewConnections, perFreePlace*free)
}

// replaceableBy gives the connections that a new one may replace: if its address has most of them, only its own.
func (t *Connections) replaceableBy(peer netip.Prefix) connectionSet {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byPeer[peer]) > len(t.open)/2 {
		return t.byPeer[peer]
	}
	return t.open
}

func (t *Connections) makeRoom(ctx context.Context) {
	defer t.clientWaits.Store(false)
	for t.isFull() && ctx.Err() == nil {
		if !t.closeUnused(t.open, t.limit) {
			t.clientWaits.Store(true)
			time.Sleep(roomPoll)
		}
	}
}

// closeUnused looks at some connections for one to close, and reports whether it found one.
func (t *Connections) closeUnused(among connectionSet, lookAt int) bool {
	unused := t.chooseUnused(among, lookAt)
	if unused == nil {
		return false
	}
	unused.Close()
	return true
}

func (t *Connections) isFull() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.open) >= t.limit
}

// chooseUnused gives a connection whose grace has ended, or nil.
func (t *Connections) chooseUnused(among connectionSet, lookAt int) (chosen *Connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.now()
	compared := 0
	// A map is ranged over from a random place.
	for candidate := range among {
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

func (t *Connections) goesBefore(a, b *Connection) bool {
	if len(t.byPeer[a.peer]) != len(t.byPeer[b.peer]) {
		return len(t.byPeer[a.peer]) > len(t.byPeer[b.peer])
	}
	if a.answered.Load() != b.answered.Load() {
		return a.answered.Load()
	}
	return a.graceEnds.Load() < b.graceEnds.Load()
}

func (t *Connections) remember(added *Connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open[added] = struct{}{}
	if t.byPeer[added.peer] == nil {
		t.byPeer[added.peer] = connectionSet{}
	}
	t.byPeer[added.peer][added] = struct{}{}
}

func (t *Connections) forget(closed *Connection) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.open, closed)
	delete(t.byPeer[closed.peer], closed)
	if len(t.byPeer[closed.peer]) == 0 {
		delete(t.byPeer, closed.peer)
	}
}
