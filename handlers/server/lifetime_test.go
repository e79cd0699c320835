package server

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// A rig is our server on synctest's clock.
type rig struct {
	*site
	t        *testing.T
	listener *loanListener
	stop     func() <-chan struct{}
}

func withRig(t *testing.T, test func(t *testing.T, r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{site: newSite(), t: t, listener: newMemoryListener()}
		r.stop = r.serve(r.listener)
		defer func() { <-r.stop() }()
		test(t, r)
	})
}

type client struct {
	net.Conn
	t       *testing.T
	answers *bufio.Reader
}

func (r *rig) connect() client {
	ours, theirs := net.Pipe()
	r.listener.offered <- theirs
	return client{Conn: ours, t: r.t, answers: bufio.NewReader(ours)}
}

func (c client) send(text string) {
	c.t.Helper()
	_, err := io.WriteString(c, text)
	check(c.t, err)
}

// expect reads a whole answer, and reports whether the server will close the connection.
func (c client) expect(status int) (closes bool) {
	c.t.Helper()
	answer, err := http.ReadResponse(c.answers, nil)
	check(c.t, err)
	defer answer.Body.Close()
	_, err = io.Copy(io.Discard, answer.Body)
	if err != nil || answer.StatusCode != status {
		c.t.Fatalf("got %d and %v, want %d", answer.StatusCode, err, status)
	}
	return answer.Close
}

func (c client) visit() {
	c.t.Helper()
	c.send(visit)
	c.expect(http.StatusFound)
}

func (c client) call() {
	c.t.Helper()
	c.send(call)
	c.expect(http.StatusOK)
}

// expectEndAfter reads until the connection ends.
func (c client) expectEndAfter(want time.Duration) {
	c.t.Helper()
	began := time.Now()
	_, _ = io.Copy(io.Discard, c.answers)
	if took := time.Since(began); took < want || took > want+deadlineSlack {
		c.t.Errorf("the connection ended after %s, want %s", took, want)
	}
}

func TestAConnectionIsKeptAliveAndEachRequestGoesToItsEngine(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := r.connect()
		for _, step := range []func(){c.call, c.call, c.visit, c.visit, c.call, c.visit} {
			step()
			time.Sleep(idleTimeout - time.Second)
		}
		if _, engines := r.notes(); engines != "nnffnf" {
			t.Errorf("the engines were %s", engines)
		}
	})
}

func TestSlowAndIdleClientsAreCutOffWhicheverEngineHasThem(t *testing.T) {
	withRig(t, func(_ *testing.T, r *rig) {
		r.connect().expectEndAfter(headerTimeout)

		late := r.connect()
		time.Sleep(6 * time.Second)
		late.send("GET /menu HTTP/1.1\r\n")
		late.expectEndAfter(headerTimeout - 6*time.Second)

		miss := func(c client) {
			c.send(get("/none", ""))
			c.expect(http.StatusNotFound)
		}
		for _, first := range []func(client){client.visit, client.call, miss} {
			idle := r.connect()
			first(idle)
			idle.expectEndAfter(idleTimeout)

			dripping := r.connect()
			first(dripping)
			time.Sleep(time.Minute)
			dripping.send("GET /")
			for range 8 {
				time.Sleep(time.Second)
				dripping.send("a")
			}
			dripping.expectEndAfter(headerTimeout - 8*time.Second)

			uploading := r.connect()
			first(uploading)
			uploading.send(post("/api/x", "Content-Length: 2\r\n", "{"))
			uploading.expectEndAfter(readTimeout)

			deaf := r.connect()
			first(deaf)
			deaf.send(visit)
			time.Sleep(writeTimeout + 2*deadlineSlack)
			deaf.expectEndAfter(0)
		}
	})
}

func TestARequestThatWaitsLearnsThatItsClientHasLeft(t *testing.T) {
	for _, path := range []string{"/wait", "/api/wait"} {
		withRig(t, func(t *testing.T, r *rig) {
			c := r.connect()
			c.visit()
			time.Sleep(idleTimeout - time.Second)
			c.send(get(path, ""))
			go func() { _, _ = io.Copy(io.Discard, c) }()
			<-r.waiting
			time.Sleep(5 * time.Second)
			if seen, _ := r.notes(); strings.HasSuffix(seen, "left") {
				t.Errorf("%s was cancelled while its client waited", path)
			}
			check(t, c.Close())
			synctest.Wait()
			if seen, _ := r.notes(); !strings.HasSuffix(seen, "left") {
				t.Errorf("%s is still waiting", path)
			}
		})
	}
}

func TestARequestSentWhileAnotherWaitsIsNotLost(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := r.connect()
		c.send(get("/wait", ""))
		<-r.waiting
		c.send(get("/api/wait", ""))
		r.released <- struct{}{}
		c.expect(http.StatusFound)
		// The start of an answer arrives while its handler is still at work.
		_, err := c.answers.Peek(1)
		check(t, err)
		<-r.waiting
		c.send(visit)
		r.released <- struct{}{}
		c.expect(http.StatusOK)
		c.expect(http.StatusFound)
		if _, engines := r.notes(); engines != "ff" {
			t.Errorf("the visits' engines were %s", engines)
		}
	})
}

func TestAShutdownEndsIdleConnectionsAndLetsRequestsFinish(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		silent, visited, called, visiting, calling := r.connect(), r.connect(), r.connect(), r.connect(), r.connect()
		visited.visit()
		called.call()
		visiting.send(get("/wait", ""))
		<-r.waiting
		calling.send(get("/api/wait", ""))
		_, err := calling.answers.Peek(1)
		check(t, err)
		<-r.waiting

		ended := r.stop()
		for _, idle := range []client{silent, visited, called} {
			idle.expectEndAfter(0)
		}
		select {
		case <-ended:
			t.Fatal("it did not wait for the requests")
		case <-time.After(drainTimeout / 2):
		}
		close(r.released)
		if closes := visiting.expect(http.StatusFound); !closes {
			t.Error("the visitor was not told that the connection ends")
		}
		calling.expect(http.StatusOK)
		began := time.Now()
		<-ended
		if seen, _ := r.notes(); strings.Contains(seen, "left") || time.Since(began) > time.Second {
			t.Errorf("it ended after %s, having seen\n%s", time.Since(began), seen)
		}
	})
}

func TestAShutdownCutsOffAVisitThatNeverFinishes(t *testing.T) {
	withRig(t, func(_ *testing.T, r *rig) {
		c := r.connect()
		c.send(get("/wait", ""))
		<-r.waiting
		r.stop()
		c.expectEndAfter(drainTimeout)
		close(r.released)
	})
}

func TestAPanicEndsOnlyItsOwnConnection(t *testing.T) {
	withRig(t, func(_ *testing.T, r *rig) {
		c := r.connect()
		c.send(get("/panic", ""))
		c.expectEndAfter(0)
		r.connect().visit()
	})
}

// A faultySocket panics when an answer is written to it, which is after the handler has returned.
type faultySocket struct{ net.Conn }

func (faultySocket) Write([]byte) (int, error) { panic("a fault") }

func TestSoDoesAPanicOutsideTheHandler(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		ours, theirs := net.Pipe()
		r.listener.offered <- faultySocket{theirs}
		c := client{Conn: ours, t: t, answers: bufio.NewReader(ours)}
		c.send(visit)
		c.expectEndAfter(0)
		r.connect().visit()
	})
}

func TestWhatAVisitKeepsIsNotOverwrittenByTheNext(t *testing.T) {
	withRig(t, func(t *testing.T, r *rig) {
		c := r.connect()
		for _, x := range []string{"a", "b"} {
			c.send(strings.ReplaceAll("GET /_?_ HTTP/1.1\r\nHost: _\r\nUser-Agent: _\r\nX-Forwarded-For: _\r\n\r\n",
				"_", x+x+x))
			c.expect(http.StatusFound)
		}
		if kept := fmt.Sprint(r.kept, r.engines); kept != "[aaa /aaa aaa aaa aaa bbb /bbb bbb bbb bbb]ff" {
			t.Errorf("it kept %s", kept)
		}
	})
}
