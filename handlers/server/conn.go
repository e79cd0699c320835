package server

import (
	"bufio"
	"fmt"
	"net"
	"runtime/debug"
	"sync"
	"time"

	"linkledger/handlers/admission"
)

// bufferBytes is also the longest head that fasthttp is shown.
const bufferBytes = 4096

var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferBytes) }}

// A conn is a client's connection, as the two engines share it.
type conn struct {
	net.Conn
	server *server
	place  *admission.Connection
	// in holds what has arrived and no engine has taken. When the engines change, it begins with a request.
	in *bufio.Reader
	// firstHeadDue is when the first request's headers must be in. It is zero once an engine has that request.
	firstHeadDue time.Time
}

func (s *server) serveConn(socket net.Conn, place *admission.Connection) {
	defer place.Close()
	// A panic in reading or writing ends only its own connection, as it does in net/http.
	defer func() {
		if cause := recover(); cause != nil {
			s.logPanic(cause)
		}
	}()
	in, _ := buffers.Get().(*bufio.Reader)
	in.Reset(socket)
	c := &conn{Conn: socket, server: s, place: place, in: in, firstHeadDue: time.Now().Add(headerTimeout)}
	for {
		if needsNetHTTP := c.answerVisits(); !needsNetHTTP {
			// Not after a loan that ended the connection: a handler may have left a goroutine reading its body.
			in.Reset(nil)
			buffers.Put(in)
			return
		}
		if returned := c.lend(); !returned {
			return
		}
	}
}

func (s *server) logPanic(cause any) {
	s.Logger.Error("a visit panicked", "error", fmt.Sprint(cause), "stack", string(debug.Stack()))
}

// arrived waits until there is something to read, and gives all of it. It stays unread.
func (c *conn) arrived() ([]byte, error) {
	if _, err := c.in.Peek(1); err != nil {
		return nil, err
	}
	return c.in.Peek(c.in.Buffered())
}
