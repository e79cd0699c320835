package server

import (
	"context"
	"io"
	"net"
	"runtime"
	"time"

	"github.com/valyala/fasthttp"

	"linkledger/handlers/redirect"
)

// deadlineSlack is how late a connection's time-outs may be. Moving them for every visit would cost more than finding
// its link.
const deadlineSlack = time.Second

// longAgo is a deadline that ends a read at once.
var longAgo = time.Unix(1, 0)

func newFastEngine() *fasthttp.Server {
	return &fasthttp.Server{
		Handler: func(exchange *fasthttp.RequestCtx) {
			c, _ := exchange.Conn().(*fastConn)
			c.answer(exchange)
		},
		// There is nothing to say: net/http will be given the request.
		ErrorHandler: func(exchange *fasthttp.RequestCtx, _ error) { dropBuffers(&exchange.Request.Header) },
		// A request that expects 100 Continue is net/http's too, and reaches neither of the handlers above.
		ContinueHandler: func(header *fasthttp.RequestHeader) bool {
			dropBuffers(header)
			return true
		},
		// The table of connections is the limit.
		Concurrency:                   1 << 30,
		ReadBufferSize:                bufferBytes,
		WriteBufferSize:               1024,
		MaxRequestBodySize:            1,
		DisablePreParseMultipartForm:  true,
		DisableHeaderNamesNormalizing: true,
		NoDefaultServerHeader:         true,
		NoDefaultContentType:          true,
		LazyRequestTime:               true,
		SecureErrorLogMessage:         true,
	}
}

// A fastConn is a connection as fasthttp sees it. It ends where a request is for net/http.
type fastConn struct {
	*conn
	// untaken means that a request has arrived and is not yet fasthttp's own. Meanwhile nothing more is read and
	// nothing is written, so that net/http can still have it whole.
	untaken    bool
	headLength int
	// deadlinesSet is when the time-outs were last counted from. It is zero if they must be set afresh.
	deadlinesSet time.Time

	// These belong to the visit under way. They are here so that a visit allocates neither.
	request redirect.Request
	header  header
	watch   *watch
}

// answerVisits lets fasthttp answer until the connection ends, or has a request that is not its own.
func (c *conn) answerVisits() (needsNetHTTP bool) {
	if c.server.Router == nil {
		return true
	}
	if !c.firstHeadDue.IsZero() {
		_ = c.SetReadDeadline(c.firstHeadDue) // It fails only on a closed socket, and so will the read.
	}
	// A shutdown wakes a connection that is waiting for a request. Read then sees that it must end.
	stopWaking := context.AfterFunc(c.server.serving, func() { _ = c.SetReadDeadline(longAgo) })
	fast := &fastConn{conn: c}
	_ = c.server.fast.ServeConn(fast) // Either the client has gone, or net/http will tell it what is wrong.
	isServing := stopWaking()
	return fast.untaken && isServing
}

// Read shows fasthttp the next request's head, and leaves it unread.
func (c *fastConn) Read(buffer []byte) (int, error) {
	if c.untaken || c.server.serving.Err() != nil {
		return 0, io.EOF
	}
	arrived, err := c.arrived()
	if err != nil {
		return 0, io.EOF // Any other error would have fasthttp write one.
	}
	c.untaken = true
	head := plainHead(arrived)
	if head == nil {
		return 0, io.EOF
	}
	c.headLength = len(head)
	return copy(buffer, head), nil
}

// Write sends an answer, and starts the wait for the next request. It drops whatever fasthttp has to say of a request
// that is not its own.
func (c *fastConn) Write(answer []byte) (int, error) {
	if c.untaken {
		return 0, net.ErrClosed
	}
	if c.in.Buffered() > 0 {
		// This client has sent its next request already, and would otherwise keep the core for a whole time slice.
		runtime.Gosched()
	} else {
		c.server.bursts.join(runtime.Gosched)
	}
	if time.Since(c.deadlinesSet) > deadlineSlack {
		c.deadlinesSet = time.Now()
		// These fail only on a closed socket, and so will the write.
		_ = c.SetWriteDeadline(c.deadlinesSet.Add(writeTimeout + deadlineSlack))
		_ = c.SetReadDeadline(c.deadlinesSet.Add(idleTimeout + deadlineSlack))
	}
	return c.Conn.Write(answer)
}

// Close leaves the socket open, since net/http may be next.
func (*fastConn) Close() error { return nil }

// answer is given each head that fasthttp has read without fault.
func (c *fastConn) answer(exchange *fasthttp.RequestCtx) {
	defer c.endVisit(exchange)
	defer c.survivePanic(exchange)
	router := c.server.Router()
	if !c.readVisit(&exchange.Request.Header, router) {
		exchange.SetConnectionClose()
		return
	}
	c.take()
	keepAlive := c.place.BeginRequest()
	c.server.untrusted.Check(c.request.Sender)
	reply := router.Visits.Answer(&c.request)
	c.place.EndRequest()

	if !keepAlive || c.server.serving.Err() != nil {
		exchange.SetConnectionClose()
	}
	exchange.SetStatusCode(reply.Status)
	for name, value := range reply.Headers() {
		exchange.Response.Header.Set(name, value)
	}
	exchange.Response.SetBodyRaw(reply.Page.Body)
}

// take makes the request fasthttp's own.
func (c *fastConn) take() {
	_, _ = c.in.Discard(c.headLength) // It is all in the buffer.
	c.untaken = false
	c.firstHeadDue = time.Time{}
}

// survivePanic lets a visit's panic end its connection in good order, so that fasthttp frees what it holds.
func (c *fastConn) survivePanic(exchange *fasthttp.RequestCtx) {
	if cause := recover(); cause != nil {
		c.server.logPanic(cause)
		exchange.SetConnectionClose()
		c.place.Close()
	}
}

func (c *fastConn) endVisit(exchange *fasthttp.RequestCtx) {
	c.stopWatching()
	c.request = redirect.Request{}
	if c.untaken || c.header.isLarge() {
		dropBuffers(&exchange.Request.Header)
		c.header = nil
	}
	c.header = c.header[:0]
}

// dropBuffers frees what fasthttp would keep for the next request: a buffer for each line of a header, as long as the
// longest that it has held. A client could otherwise grow one connection's to megabytes.
func dropBuffers(header *fasthttp.RequestHeader) { *header = fasthttp.RequestHeader{} }
