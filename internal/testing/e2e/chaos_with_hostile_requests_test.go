//go:build linux

package e2e

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	forgedCode  = "forged"
	forgedOrder = "By order of the High Court"
)

// An abuse is a hostile owner's clients, each of which repeats one request until it is stopped.
type abuse struct {
	address string
	began   time.Time
	cancel  context.CancelFunc
	clients sync.WaitGroup

	mu sync.Mutex
	// answers counts each kind of request by its status, which is 0 if no answer came.
	answers map[string]map[int]int
}

// A misuse is one kind of hostile request.
type misuse struct {
	name    string
	clients int
	// request gives its bytes.
	request func() io.Reader
	// patience is how long its client waits before it leaves.
	patience time.Duration
}

func startAbuse(d *deployment, owner client) *abuse {
	browser, _ := d.signIn("/console", owner.key)
	web.CloseIdleConnections()
	ctx, cancel := context.WithCancel(d.t.Context())
	a := &abuse{address: strings.TrimPrefix(d.api.url, "http://"), cancel: cancel, answers: map[string]map[int]int{}}
	a.began = time.Now()
	misuses := misusesOf("Authorization: Bearer "+owner.key, "Cookie: "+browser.cookie)
	for _, m := range misuses {
		a.answers[m.name] = map[int]int{}
	}
	for _, m := range misuses {
		for i := range m.clients {
			// They start a little apart, or this process would have no time for its honest clients.
			a.clients.Go(func() {
				time.Sleep(time.Duration(i) * time.Millisecond)
				a.repeat(ctx, m)
			})
		}
	}
	return a
}

func misusesOf(key, cookie string) []misuse {
	const (
		soon, never = 3 * time.Second, time.Minute
		form        = "\r\nContent-Type: application/x-www-form-urlencoded"
		multipart   = "\r\nContent-Type: multipart/form-data; boundary=b"
	)
	numbers := `{"links":[{"tags":[` + strings.Repeat("0,", 5_000_000) + `0]}]}`
	longTitles := `{"links":[` + strings.Repeat(`{"title":"`+strings.Repeat("a", 1_000_000)+`"},`, 16) + `{}]}`
	oneLargest := `{"url":"` + lunch + strings.Repeat("a", 8000) + `"}`
	largest := `{"links":[` + strings.Repeat(oneLargest+",", 999) + oneLargest + `]}`
	upload := "--b\r\nContent-Disposition: form-data; name=file; filename=a.csv\r\n\r\ncode,url\n" +
		strings.Repeat("a,http://a.b\n", 29<<20/13) + "\r\n--b--\r\n"
	forged := fmt.Sprintf(`{"links":[{"code":%q,"url":%q,"blocks":[{"reason":%q,"ground":"law"}]}]}`,
		forgedCode, lunch, forgedOrder)
	keepAlive := func() io.Reader { return strings.NewReader("GET /healthz HTTP/1.1\r\nHost: s\r\n\r\n") }
	edit := func() io.Reader {
		return whole("PATCH /api/v1/links/edited", key, fmt.Sprintf(`{"title":"%d"}`, rand.Int()))()
	}
	return []misuse{
		{"idle", 1100, keepAlive, never},
		{"stalled block", 100, stalled("POST /api/v1/links/edited/block", key), soon},
		{"stalled create", 200, stalled("POST /api/v1/links", key), soon},
		{"stalled form", 50, stalled("POST /console/links/edited", cookie+form), soon},
		{"stalled report", 50, stalled("POST /api/v1/reports", "Accept: */*"), soon},
		{"numbers", 3, whole("POST /api/v1/bulk/links", key, numbers), never},
		{"long titles", 2, whole("POST /api/v1/bulk/imports", key+"\r\nIdempotency-Key: k", longTitles), never},
		{"largest links", 1, whole("POST /api/v1/bulk/links", key, largest), never},
		{"upload", 20, whole("POST /console/import", cookie+multipart, upload), soon},
		{"long host", 1, whole("POST /api/v1/links", key, `{"url":"https://`+longHost()+`/"}`), soon},
		{"forged block", 1, whole("POST /api/v1/bulk/imports", key, forged), never},
		{"edit", 16, edit, soon},
		{"evidence", 8, whole("GET /api/v1/links/edited/evidence", key, ""), never},
		{"long page", 8, whole("GET /api/v1/links?limit=1000", key, ""), never},
	}
}

// longHost gives about 3,000 bytes that do not compress.
func longHost() string {
	random := rand.New(rand.NewPCG(1, 1))
	var host strings.Builder
	for host.Len() < 3000 {
		fmt.Fprintf(&host, "a%x.", random.Uint64())
	}
	return host.String() + "example"
}

func headOf(route, headers string, length int) string {
	return fmt.Sprintf("%s HTTP/1.1\r\nHost: s.example\r\nConnection: close\r\n%s\r\nContent-Length: %d\r\n\r\n",
		route, headers, length)
}

func whole(route, headers, body string) func() io.Reader {
	text := []byte(headOf(route, headers, len(body)) + body)
	return func() io.Reader { return bytes.NewReader(text) }
}

// stalled announces a body, and never sends it.
func stalled(route, headers string) func() io.Reader {
	return func() io.Reader { return strings.NewReader(headOf(route, headers, 100)) }
}

func (a *abuse) repeat(ctx context.Context, m misuse) {
	for ctx.Err() == nil && !a.canRest(m) {
		status := a.send(ctx, m)
		a.mu.Lock()
		a.answers[m.name][status]++
		a.mu.Unlock()
		// The pause keeps the whole flood to what a small machine can send while it also runs the server.
		pause := time.Duration(m.clients) * 5 * time.Millisecond
		if m.name == "upload" {
			pause = 2 * time.Second // Even a refused one sends megabytes.
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// send keeps its connection until the server closes it or the client's patience ends.
func (a *abuse) send(ctx context.Context, m misuse) (status int) {
	ctx, cancel := context.WithTimeout(ctx, m.patience)
	defer cancel()
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", a.address)
	if err != nil {
		return 0
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	go io.Copy(conn, m.request()) //nolint:errcheck // The server may well refuse before the end.
	replies := bufio.NewReader(conn)
	response, err := http.ReadResponse(replies, nil)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, replies)
	return response.StatusCode
}

// largeMisuses wait for each other in one lane. Each must get its turn, and then this answer.
var largeMisuses = map[string]int{
	"evidence": http.StatusOK, "long page": http.StatusOK, "forged block": http.StatusOK,
	"long titles": http.StatusOK, "largest links": http.StatusOK, "numbers": http.StatusRequestEntityTooLarge,
}

// canRest lets a large misuse that has had its turn make way, in the end, for those that have not.
func (a *abuse) canRest(m misuse) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	status, isLarge := largeMisuses[m.name]
	return isLarge && a.answers[m.name][status] > 0 && time.Since(a.began) > abuseTime
}

// hasDoneEverything reports whether each misuse has been tried, and the large ones have been served.
func (a *abuse) hasDoneEverything() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for name, statuses := range a.answers {
		status, isLarge := largeMisuses[name]
		if len(statuses) == 0 || (isLarge && statuses[status] == 0) {
			return false
		}
	}
	return true
}

func (a *abuse) stop() {
	a.cancel()
	a.clients.Wait()
}

func (a *abuse) String() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	var counts []string
	for _, name := range slices.Sorted(maps.Keys(a.answers)) {
		counts = append(counts, fmt.Sprint(name, " ", a.answers[name]))
	}
	return strings.Join(counts, ", ")
}
