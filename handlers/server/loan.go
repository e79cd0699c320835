package server

import (
	"bytes"
	"io"
	"net"
	"sync/atomic"
	"time"
)

// A loan is a connection as net/http sees it. It ends where a request is a visit.
//
// A connection can only be taken back if net/http has read nothing ahead. So it is given one request at a time: the
// head up to its blank line, and then as much body as it says that the head announced. If it asks for more, as it does
// for a chunked body, it gets that and keeps the connection. It answers visits too, only more slowly.
type loan struct {
	*conn
	phase phase
	// lineBytes is how much of the head's current line has been read, and bodyLeft how much of the body has not.
	lineBytes int
	bodyLeft  int64
	// returned is set when net/http is told that the connection has ended, so that fasthttp can have it.
	returned atomic.Bool
	// ended is closed when net/http has let go.
	ended chan struct{}
}

// watchBytes is what net/http reads while a handler runs, to learn whether the client has left. Should that change,
// every loan is kept for good: safe, but the tests of which engine answers will fail.
const watchBytes = 1

// A phase is what net/http will read next.
type phase int

const (
	inHead phase = iota
	inBody
	betweenRequests
	// keptForGood means that only net/http knows where requests begin.
	keptForGood
)

// lend lets net/http answer until the connection ends, or has a visit.
func (c *conn) lend() (returned bool) {
	lent := &loan{conn: c, ended: make(chan struct{})}
	select {
	case c.server.loans.offered <- lent:
		<-lent.ended
		return lent.returned.Load()
	case <-c.server.serving.Done():
		return false
	}
}

func (l *loan) Read(buffer []byte) (int, error) {
	switch l.phase {
	case betweenRequests:
		return l.readNextRequest(buffer)
	case inHead:
		return l.readLine(buffer)
	case inBody:
		return l.readBody(buffer)
	default:
		return l.in.Read(buffer)
	}
}

func (l *loan) readNextRequest(buffer []byte) (int, error) {
	arrived, err := l.arrived()
	if err != nil {
		return 0, err
	}
	if l.server.looksLikeVisit(arrived) {
		l.returned.Store(true)
		return 0, io.EOF
	}
	l.phase = inHead
	return l.readLine(buffer)
}

// readLine reads no further than the end of a line of the head.
func (l *loan) readLine(buffer []byte) (int, error) {
	if !l.firstHeadDue.IsZero() {
		// net/http has just counted its time-out from the loan, and not from when the client connected.
		_ = l.SetReadDeadline(l.firstHeadDue) // It fails only on a closed socket, and so will the read.
		l.firstHeadDue = time.Time{}
	}
	arrived, err := l.arrived()
	if err != nil {
		return 0, err
	}
	if end := bytes.IndexByte(arrived, '\n'); end >= 0 {
		arrived = arrived[:end+1]
	}
	n, err := l.in.Read(buffer[:min(len(buffer), len(arrived))])
	l.lineBytes += n
	if bytes.HasSuffix(buffer[:n], []byte("\n")) {
		// Taking another short line for the blank one does no harm: net/http then asks for more.
		if l.lineBytes <= len("\r\n") {
			l.phase = inBody
		}
		l.lineBytes = 0
	}
	return n, err
}

func (l *loan) readBody(buffer []byte) (int, error) {
	switch {
	case l.bodyLeft > 0:
		n, err := l.in.Read(buffer[:min(int64(len(buffer)), l.bodyLeft)])
		l.bodyLeft -= int64(n)
		return n, err
	case len(buffer) == watchBytes:
		// It needs only the error. If the next request arrives instead, reading nothing ends its watch just as well.
		_, err := l.arrived()
		return 0, err
	}
	l.phase = keptForGood
	return l.in.Read(buffer)
}

// endRequest is called when net/http has answered a request, has read all of it, and will wait for another.
func (l *loan) endRequest() {
	if l.phase == inBody && l.bodyLeft == 0 {
		l.phase = betweenRequests
	} else {
		l.phase = keptForGood
	}
}

func (l *loan) Close() error {
	if l.returned.Load() {
		return nil
	}
	return l.Conn.Close()
}

// CloseWrite lets net/http end an answer while the client is still sending, so that the answer is not lost to a reset.
func (l *loan) CloseWrite() error {
	if socket, isTCP := l.Conn.(*net.TCPConn); isTCP {
		return socket.CloseWrite()
	}
	return nil
}
