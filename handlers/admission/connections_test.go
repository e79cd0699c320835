package admission

import (
	"net"
	"net/http"
	"net/netip"
	"testing"
)

type fakeSocket struct {
	net.Conn
	peer   string
	closed bool
}

func (s *fakeSocket) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(s.peer + ":1"))
}

func (s *fakeSocket) Close() error {
	s.closed = true
	return nil
}

func limitedServer(t *testing.T, limit int) (*http.Server, func(peer string) (*fakeSocket, *connection)) {
	server := &http.Server{}
	LimitConnections(server, limit)
	return server, func(peer string) (*fakeSocket, *connection) {
		socket := &fakeSocket{peer: peer}
		return socket, connectionOf(server.ConnContext(t.Context(), socket))
	}
}

func TestTheAddressWithMostConnectionsLosesThem(t *testing.T) {
	_, connect := limitedServer(t, 100)
	bystander, _ := connect("192.0.2.1")
	var flood []*fakeSocket
	for range 1000 {
		socket, _ := connect("192.0.2.66")
		flood = append(flood, socket)
	}
	visitor, _ := connect("192.0.2.2")
	open := 0
	for _, socket := range flood {
		if !socket.closed {
			open++
		}
	}
	if bystander.closed || visitor.closed || open != 98 {
		t.Errorf("closed: the bystander %t, the visitor %t; the flood has %d", bystander.closed, visitor.closed, open)
	}
}

func TestTheConnectionUnusedForLongestIsClosedButNeverOneThatIsWorking(t *testing.T) {
	const proxy = "192.0.2.1"
	server, connect := limitedServer(t, 3)
	working, work := connect(proxy)
	used, use := connect(proxy)
	idle, _ := connect(proxy)
	work.beginWork()
	late, lateWork := connect(proxy)
	if !used.closed || working.closed || idle.closed || late.closed {
		t.Fatalf("the wrong one was closed: %v", []*fakeSocket{working, used, idle, late})
	}
	use.touch() // A request may arrive just as its connection is closed.
	server.ConnState(used, http.StateClosed)

	server.ConnState(idle, http.StateClosed)
	third, thirdWork := connect(proxy)
	lateWork.beginWork()
	thirdWork.beginWork()
	surplus, _ := connect(proxy)
	if !surplus.closed || working.closed || late.closed || third.closed {
		t.Errorf("with all others working: %v", []*fakeSocket{working, late, third, surplus})
	}
}
