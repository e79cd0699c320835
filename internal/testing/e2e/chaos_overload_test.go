//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// How many requests a process lets wait, and how many more a flood has.
	apiCapacity, visitCapacity, floodExcess = 256, 1024, 200
	// storeTimeout is the least that a request which is not shed waits for a silent store.
	storeTimeout = 2 * time.Second
	floodTries   = 8
)

// A floodRequest is the text of a request, and where its answer goes.
type floodRequest struct {
	text   string
	record func(sent time.Time, got answer)
}

// overload floods the API and a redirect process while the store is paused. It is over when it returns.
func (r *rig) overload() (mend func()) {
	r.expectShedding("commands", r.apiNode, apiCapacity, func(name string) floodRequest {
		body := fmt.Sprintf(`{"url": %q}`, destination(name))
		const format = "POST /api/v1/links HTTP/1.1\r\nHost: s.example\r\n" +
			"Authorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
		text := fmt.Sprintf(format, adminKey, len(body), body)
		return floodRequest{text, func(sent time.Time, got answer) {
			r.load.recordCommand(sentCommand{kind: creating, mark: destination(name)}, sent, got)
		}}
	})
	if r.stack != nil { // SQLite keeps no reader waiting.
		n := r.redirectNodes[1]
		r.expectShedding("visits", n, visitCapacity, func(code string) floodRequest {
			return floodRequest{
				"GET /" + code + " HTTP/1.1\r\nHost: s.example\r\n\r\n",
				func(sent time.Time, got answer) { r.load.recordVisit(n, code, sent, got) },
			}
		})
	}
	return func() {}
}

// expectShedding tries again if too few were shed, since a slow machine may not get a whole flood in before its first
// requests time out.
func (r *rig) expectShedding(what string, n *node, capacity int, request func(name string) floodRequest) {
	var counts []int
	for range floodTries {
		requests, prefix := make([]floodRequest, capacity+floodExcess), fmt.Sprint("flood-", r.load.ticks.Add(1), "-")
		for i := range requests {
			requests[i] = request(fmt.Sprint(prefix, i))
		}
		shed := r.floodPausedStore(n, requests)
		if counts = append(counts, shed); shed >= floodExcess/2 {
			r.t.Logf("       of %d %s, these were shed in each flood: %v", len(requests), what, counts)
			return
		}
		r.load.awaitProgress()
	}
	r.t.Errorf("overload is not shed: of %d %s, these got 503 before the store could time out, in each flood: %v",
		capacity+floodExcess, what, counts)
}

// floodPausedStore counts the requests that were refused too soon to have waited for the store.
func (r *rig) floodPausedStore(n *node, requests []floodRequest) int {
	conns := make([]net.Conn, len(requests))
	for i := range conns {
		conn, err := new(net.Dialer).DialContext(r.t.Context(), "tcp", n.address)
		if err != nil {
			r.t.Fatal(err)
		}
		defer conn.Close()
		conns[i] = conn
	}
	resume := r.pauseStore()
	var shed atomic.Int64
	var answers sync.WaitGroup
	for i, conn := range conns {
		sent := time.Now()
		_ = conn.SetDeadline(sent.Add(time.Minute))
		fmt.Fprint(conn, requests[i].text) // If it fails, no answer comes.
		answers.Go(func() {
			got := r.readAnswer(conn)
			if got.StatusCode == http.StatusServiceUnavailable && time.Since(sent) < storeTimeout {
				shed.Add(1)
			}
			requests[i].record(sent, got)
		})
	}
	for began := time.Now(); shed.Load() < floodExcess && time.Since(began) < storeTimeout; {
		time.Sleep(10 * time.Millisecond)
	}
	whilePaused := shed.Load()
	resume()
	answers.Wait()
	return int(whilePaused)
}

func (r *rig) readAnswer(conn net.Conn) answer {
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	var text []byte
	if err == nil {
		text, err = io.ReadAll(response.Body)
	}
	if err != nil {
		return answer{Response: &http.Response{}, t: r.t, text: err.Error()}
	}
	return answer{Response: response, t: r.t, text: string(text)}
}
