package admission

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"linkledger/domain"
	"linkledger/handlers/visitor"
)

const (
	thisMachine = "203.0.113.1"
	proxy       = "203.0.113.2"
)

type fakeSocket struct {
	net.Conn
	peer   string
	closed bool
}

func (s *fakeSocket) RemoteAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(s.peer + ":1"))
}

func (*fakeSocket) LocalAddr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(thisMachine + ":80"))
}

func (s *fakeSocket) Close() error {
	s.closed = true
	return nil
}

func limitedTo(ctx context.Context, limit int) (connect func(peer string) (*fakeSocket, *Connection)) {
	table := NewConnections(limit, visitor.Proxies{Trusted: []netip.Prefix{netip.MustParsePrefix(proxy + "/32")}})
	return func(peer string) (*fakeSocket, *Connection) {
		socket := &fakeSocket{peer: peer}
		return socket, table.Admit(ctx, socket)
	}
}

func answerOn(c *Connection) (keptAlive bool) {
	defer c.EndRequest()
	return c.BeginRequest()
}

func TestTheAddressWithMostConnectionsLosesThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connect := limitedTo(t.Context(), 100)
		bystander, _ := connect("192.0.2.1")
		var flood []*fakeSocket
		for range 99 {
			socket, _ := connect(proxy)
			flood = append(flood, socket)
		}
		time.Sleep(time.Second)
		for i := range 50 {
			connect(fmt.Sprint("198.51.100.", i))
		}
		open := slices.DeleteFunc(flood, func(socket *fakeSocket) bool { return socket.closed })
		if bystander.closed || len(open) != 49 {
			t.Errorf("the bystander was closed: %t; the flood has %d", bystander.closed, len(open))
		}
	})
}

func TestAnIdleConnectionGoesFirstAndOneWithATurnNever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connect := limitedTo(t.Context(), 3)
		working, place := connect(proxy)
		ctx := WithConnection(t.Context(), place)
		request := httptest.NewRequestWithContext(ctx, http.MethodGet, "/", nil)
		if _, err := NewGate(nil, visitor.Proxies{}, nil).Enter(ctx, request, domain.Caller{}, Ordinary); err != nil {
			t.Fatal(err)
		}
		silent, _ := connect(proxy)
		answered, place := connect(proxy)
		answerOn(place)

		began := time.Now()
		connect(proxy)
		if !answered.closed || silent.closed || time.Since(began) != graceAfterAnswer {
			t.Errorf("after %s: answered %v, silent %v", time.Since(began), answered, silent)
		}
		place.Close()
		connect(proxy)
		if !silent.closed || time.Since(began) != graceAfterAccept {
			t.Errorf("after %s: silent %v", time.Since(began), silent)
		}
		for range 100 {
			connect(proxy)
		}
		if working.closed {
			t.Error("a request was cut off in its turn")
		}
	})
}

func TestAClosedConnectionMakesRoomAndAShutdownDoesNotWaitForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		serving, shutDown := context.WithCancel(t.Context())
		connect := limitedTo(serving, 1)
		began := time.Now()
		_, first := connect("192.0.2.1")
		first.Close()
		second, _ := connect("192.0.2.1")
		shutDown()
		connect("192.0.2.1")
		if second.closed || time.Since(began) != 0 {
			t.Errorf("after %s: %v", time.Since(began), second)
		}
	})
}

func TestAnAnsweredConnectionGoesBeforeASlowerClientThatIsStillToAsk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connect := limitedTo(t.Context(), 2)
		slow, _ := connect("192.0.2.1")
		answered, place := connect("192.0.2.1")
		time.Sleep(time.Second)
		answerOn(place)
		time.Sleep(time.Second)
		connect("192.0.2.1")
		if slow.closed || !answered.closed {
			t.Errorf("slow %v, answered %v", slow, answered)
		}
	})
}

func TestAConnectionThatNeverPausesIsNotKeptAliveWhileANewClientWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connect := limitedTo(t.Context(), 1)
		_, busy := connect("192.0.2.66")
		if !answerOn(busy) {
			t.Error("it was told to close while nobody was waiting")
		}
		accepted := make(chan *Connection)
		go func() {
			_, place := connect("192.0.2.1")
			accepted <- place
		}()
		synctest.Wait()
		if answerOn(busy) {
			t.Error("it was kept alive while a new client was waiting")
		}
		busy.Close()
		if !answerOn(<-accepted) {
			t.Error("the new client was told to close while nobody was waiting")
		}
	})
}

func TestAFloodFromOneAddressMakesNobodyElseWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connect := limitedTo(t.Context(), 768)
		idle, _ := connect("192.0.2.1")
		time.Sleep(time.Second)
		began := time.Now()
		others := []*fakeSocket{idle}
		for i := range 5000 {
			connect("192.0.2.66")
			if i%50 == 0 {
				fromOffice, _ := connect("192.0.2.2")
				others = append(others, fromOffice)
			}
		}
		anyClosed := slices.ContainsFunc(others, func(socket *fakeSocket) bool { return socket.closed })
		if anyClosed || time.Since(began) != 0 {
			t.Errorf("after %s: another's connection was closed: %t", time.Since(began), anyClosed)
		}
	})
}

func TestAnAddressWithManyConnectionsReplacesUnusedOnes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connect := limitedTo(t.Context(), 200)
		for i := range 200 {
			connect(fmt.Sprint("198.51.100.", i))
		}
		time.Sleep(time.Second)
		for range 50 {
			if socket, _ := connect("192.0.2.2"); socket.closed {
				t.Fatal("it was turned away while the table was full of unused connections")
			}
		}
	})
}

func TestAProxyWaitsForRoomAndIsNotTurnedAway(t *testing.T) {
	for _, address := range []string{proxy, thisMachine} {
		synctest.Test(t, func(t *testing.T) {
			connect := limitedTo(t.Context(), 100)
			began := time.Now()
			for range 101 {
				if socket, _ := connect(address); socket.closed {
					t.Fatalf("%s was turned away", address)
				}
			}
			if time.Since(began) != graceAfterAccept {
				t.Errorf("%s waited for %s", address, time.Since(began))
			}
		})
	}
}
