package deadlines

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"
)

const every = 5 * time.Millisecond

func connect(t testing.TB) (l *Listener, server, client net.Conn) {
	t.Helper()
	sockets, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	l = Wrap(sockets, every)
	go l.Sweep(t.Context())
	if client, err = new(net.Dialer).DialContext(t.Context(), "tcp", l.Addr().String()); err == nil {
		server, err = l.Accept()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _, _ = l.Close(), server.Close(), client.Close() })
	return l, server, client
}

func TestADeadlineEndsAWaitAndNeverEarly(t *testing.T) {
	for _, wait := range []time.Duration{-time.Hour, every, 20 * every} {
		_, server, _ := connect(t)
		buffer := make([]byte, 1<<20)
		for name, call := range map[string]func([]byte) (int, error){"read": server.Read, "write": server.Write} {
			deadline := time.Now().Add(wait)
			err := server.SetDeadline(deadline)
			for err == nil {
				_, err = call(buffer)
			}
			if !errors.Is(err, os.ErrDeadlineExceeded) || time.Now().Before(deadline) {
				t.Errorf(
					"a %s with %v to wait ended with %v, %v before its deadline", name, wait, err, time.Until(deadline),
				)
			}
		}
	}
}

func TestADeadlineThatPassedCanBeLiftedOrPutOff(t *testing.T) {
	for _, next := range []time.Time{{}, time.Now().Add(time.Hour)} {
		_, server, client := connect(t)
		if err := errors.Join(server.SetReadDeadline(time.Unix(1, 0)), server.SetReadDeadline(next)); err != nil {
			t.Fatal(err)
		}
		time.AfterFunc(4*every, func() { _, _ = client.Write([]byte{1}) })
		if _, err := server.Read(make([]byte, 1)); err != nil {
			t.Errorf("moved to %v: %v", next, err)
		}
	}
}

func TestAClosedConnectionIsForgotten(t *testing.T) {
	l, server, _ := connect(t)
	if err := server.Close(); err != nil || len(l.open) > 0 {
		t.Errorf("got %v, with %d connections kept", err, len(l.open))
	}
}

// BenchmarkRequest moves a connection's deadlines as net/http does for one request.
func BenchmarkRequest(b *testing.B) {
	_, wrapped, plain := connect(b)
	for name, conn := range map[string]net.Conn{"plain": plain, "wrapped": wrapped} {
		b.Run(name, func(b *testing.B) {
			now := time.Now()
			for b.Loop() {
				now = now.Add(time.Microsecond)
				_ = conn.SetReadDeadline(now.Add(2 * time.Minute))
				_ = conn.SetReadDeadline(now.Add(10 * time.Second))
				_ = conn.SetWriteDeadline(now.Add(time.Minute))
				_ = conn.SetReadDeadline(now.Add(30 * time.Second))
				_ = conn.SetReadDeadline(time.Time{})
			}
		})
	}
}
