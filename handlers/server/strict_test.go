package server

import (
	"io"
	"net"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func get(target, lines string) string {
	return "GET " + target + " HTTP/1.1\r\n" + host + lines + "\r\n"
}

func post(target, lines, body string) string {
	return "POST " + target + " HTTP/1.1\r\n" + host + lines + "\r\n" + body
}

const (
	chunked = "Transfer-Encoding: chunked\r\n"
	// smuggled is 43 bytes, or 2b in hexadecimal.
	smuggled = "GET /smuggled HTTP/1.1\r\nHost: s.example\r\n\r\n"
)

// Each case is followed by a visit. So its last status is that visit's 302, unless the connection has ended.
var strictCases = []struct{ name, sent, statuses, engines string }{
	{"a visit", visit, "302 302", "ff"},
	{"HEAD", "HEAD /menu HTTP/1.1\r\n" + host + "\r\nHEAD /none HTTP/1.1\r\n" + host + "\r\n", "302 404 302", "fff"},
	{"HEAD with a long line", "HEAD /none HTTP/1.0\r\nCookie: " + strings.Repeat("a", 300) + "\r\n\r\n", "404", "f"},
	{"a page", get("/none", ""), "404 302", "ff"},
	{"a mix", visit + call + visit + post("/api/x", "Content-Length: 2\r\n", "{}"), "302 200 302 200 302", "fnfnf"},
	{"a password", post("/menu", "Content-Type: application/x-www-form-urlencoded\r\nContent-Length: 10\r\n",
		"password=a"), "302 302", "nf"},
	{"an unread body", post("/api/unread", "Content-Length: 43\r\n", smuggled), "200 302", "nf"},
	{"a long body", post("/api/x", "Content-Length: 43000\r\n", strings.Repeat(smuggled, 1000)), "200 302", "nf"},
	{"a line after a body", post("/api/x", "Content-Length: 2\r\n", "{}\r\n"), "200 302", "nn"},
	{"100-continue", post("/api/x", "Expect: 100-continue\r\nContent-Length: 2\r\n", "{}"), "100 200 302", "nf"},
	{"another expectation", get("/menu", "Expect: more\r\n"), "417", ""},
	{"OPTIONS * with a body", "OPTIONS * HTTP/1.1\r\n" + host + "Content-Length: 43\r\n\r\n" + smuggled,
		"200 302", "n"},

	{"a visit with a body", get("/menu", "content-length: 43\r\n") + smuggled, "302 302", "nf"},
	{"a visit with an empty body", get("/menu", "Content-Length: 0\r\n"), "302 302", "nf"},
	{"a visit with chunks", get("/menu", chunked) + "2b\r\n" + smuggled + "\r\n0\r\n\r\n", "302 302", "nn"},
	{"chunks", post("/api/x", chunked, "2b\r\n"+smuggled+"\r\n0\r\n\r\n"), "200 302", "nn"},
	{"a bad chunk", post("/api/x", chunked, "zz\r\n"), "200", "n"},
	{"two lengths", get("/menu", "Content-Length: 0\r\nContent-Length: 43\r\n") + smuggled, "400", ""},
	{"a list of lengths", get("/menu", "Content-Length: 0, 43\r\n") + smuggled, "400", ""},
	{"a signed length", get("/menu", "Content-Length: +43\r\n") + smuggled, "400", ""},
	{"a huge length", get("/menu", "Content-Length: 99999999999999999999\r\n"), "400", ""},
	{"a length and chunks", get("/menu", "Content-Length: 48\r\n"+chunked) + "0\r\n\r\n", "302 302", "nn"},
	{"chunks twice", get("/menu", chunked+chunked) + "0\r\n\r\n", "501", ""},
	{"identity", get("/menu", "Transfer-Encoding: identity\r\n"), "501", ""},
	{"a space before a colon", get("/menu", "Content-Length : 43\r\n") + smuggled, "400", ""},
	{"a space in a name", get("/menu", "Content Length: 43\r\n"), "400", ""},

	{"HTTP/1.0", "GET /menu HTTP/1.0\r\n\r\n", "302", "f"},
	{"HTTP/1.0, kept alive", "GET /menu HTTP/1.0\r\nConnection: Keep-Alive\r\n\r\n", "302 302", "ff"},
	{"HTTP/1.2", "GET /menu HTTP/1.2\r\n" + host + "\r\n", "302 302", "nf"},
	{"HTTP/2.0", "GET /menu HTTP/2.0\r\n" + host + "\r\n", "505", ""},
	{"HTTP/0.9", "GET /menu\r\n\r\n", "400", ""},
	{"closing", get("/menu", "Connection: TE, Close\r\n"), "302", "f"},
	{"an upgrade", get("/menu", "Connection: Upgrade\r\nUpgrade: h2c\r\n"), "302 302", "ff"},
	{"a line before the request", "\r\n" + visit, "400", ""},
	{"a lower-case method", "get /menu HTTP/1.1\r\n" + host + "\r\n", "405 302", "f"},

	{"an absolute target", get("http://other.example/menu", ""), "302 302", "nf"},
	{"two slashes", get("//other.example/menu", ""), "302 302", "ff"},
	{"a URL in the query", "GET /menu?to=http://other.example/x HTTP/1.0\r\n\r\n", "302", "f"},
	{"dots", get("/x/../menu", "") + get("/api/../menu", ""), "302 200 302", "fnf"},
	{"escapes", get("/caf%C3%a9%2F%2541+%00%0d%0a?a=%zz#b", ""), "302 302", "ff"},
	{"raw bytes", get("/caf\xc3\xa9\xff\\", "User-Agent: \xff\r\n"), "302 302", "ff"},
	{"an escaped route", get("/%61pi/x", "") + get("/api%2Fx", ""), "200 200 302", "nnf"},
	{"a bad escape", get("/menu%zz", ""), "400", ""},
	{"half an escape", get("/menu%4", ""), "400", ""},
	{"a space in the target", get("/me nu", ""), "400", ""},
	{"a tab in the target", get("/me\tnu", ""), "400", ""},

	{"no host", "GET /menu HTTP/1.1\r\n\r\n", "400", ""},
	{"two hosts", get("/menu", "Host: other.example\r\n"), "400", ""},
	{"a bad host", "GET /menu HTTP/1.1\r\nHost: s.example/x\r\n\r\n", "400", ""},
	{"a host with a user", "GET /menu HTTP/1.1\r\nHost: a@s.example\r\n\r\n", "400", ""},
	{"repeated lines", get("/menu", "User-Agent: a\r\nuser-agent: b\r\nX-Forwarded-For: c\r\nx-forwarded-for: d\r\n"),
		"302 302", "ff"},
	{"bare line feeds", "GET /menu HTTP/1.1\nHost: s.example\n\n", "302 302", "nf"},
	{"a folded line", get("/menu", "User-Agent: a\r\n b\r\n"), "302 302", "nf"},
	{"a short folded line", get("/menu", "User-Agent: a\r\n \n"), "302 302", "nn"},
	{"a bare carriage return", get("/menu", "User-Agent: a\rb\r\n"), "400", ""},
	{"a zero byte", get("/menu", "User-Agent: a\x00b\r\n"), "400", ""},
	{"a long header", get("/menu", "Cookie: "+strings.Repeat("a", 30<<10)+"\r\n"), "302 302", "nf"},
	{"too long a header", get("/menu", "Cookie: "+strings.Repeat("a", 42<<10)+"\r\n"), "431", ""},
}

// An exchange is what a client was told, and what the site was.
type exchange struct {
	answers, seen, engines string
}

var (
	statusLine = regexp.MustCompile(`HTTP/1\.[01] (\d\d\d) [^\r]*\r\n`)
	// The engines may differ in these, and in the order of lines.
	framing = regexp.MustCompile(`(?m)^(Date: .*|Connection: .*|Content-Length: 0\r)\n`)
)

func (e exchange) statuses() string {
	var statuses []string
	for _, match := range statusLine.FindAllStringSubmatch(e.answers, -1) {
		statuses = append(statuses, match[1])
	}
	return strings.Join(statuses, " ")
}

func (e exchange) comparable() string {
	all := e.seen + "\n" + e.statuses()
	for _, answer := range statusLine.Split(framing.ReplaceAllString(e.answers, ""), -1) {
		all += "\n" + strings.Join(slices.Sorted(strings.Lines(answer)), "")
	}
	return all
}

type engine func(*site, net.Listener) (stop func() <-chan struct{})

func overSocket(t *testing.T, serve engine, sent string) (got exchange) {
	t.Helper()
	listener, err := Listen(t.Context(), "127.0.0.1:0")
	check(t, err)
	s := newSite()
	stop := serve(s, listener)
	defer func() { <-stop() }()
	client, err := net.DialTCP("tcp", nil, listener.Addr().(*net.TCPAddr)) //nolint:errcheck // It is TCP.
	check(t, err)
	defer client.Close() //nolint:errcheck // The server has closed it.
	check(t, client.SetDeadline(time.Now().Add(time.Minute)))
	// A server that refuses a request may close before the rest is sent or read.
	_, _ = io.WriteString(client, sent)
	_ = client.CloseWrite()
	answers, _ := io.ReadAll(client)
	got.answers = string(answers)
	got.seen, got.engines = s.notes()
	return got
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryRequestIsAnsweredAsNetHTTPAloneWould(t *testing.T) {
	t.Parallel()
	for _, c := range strictCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			got := overSocket(t, (*site).serve, c.sent+visit)
			if got.statuses() != c.statuses {
				t.Errorf("answered %s, want %s", got.statuses(), c.statuses)
			}
			if want := overSocket(t, (*site).serveStandard, c.sent+visit); got.comparable() != want.comparable() {
				t.Errorf("got\n%.2000s\nwant\n%.2000s", got.comparable(), want.comparable())
			}
			if strings.Contains(got.seen, `"/smuggled"`) {
				t.Error("a body was taken for a request")
			}
			// On a socket, where the bytes are cut may change the engine.
			if engines := inParts((*site).serve, c.sent, visit).engines; engines != c.engines {
				t.Errorf("the engines were %s, want %s", engines, c.engines)
			}
		})
	}
}

// A scriptedSocket gives its parts one read at a time, and then ends.
type scriptedSocket struct {
	net.Conn
	parts   []string
	answers strings.Builder
	closed  chan struct{}
	closing sync.Once
}

func (s *scriptedSocket) Read(buffer []byte) (int, error) {
	for len(s.parts) > 0 && s.parts[0] == "" {
		s.parts = s.parts[1:]
	}
	if len(s.parts) == 0 {
		return 0, io.EOF
	}
	n := copy(buffer, s.parts[0])
	s.parts[0] = s.parts[0][n:]
	return n, nil
}

func (s *scriptedSocket) Write(answer []byte) (int, error) { return s.answers.Write(answer) }

func (s *scriptedSocket) Close() error {
	s.closing.Do(func() { close(s.closed) })
	return nil
}

func inParts(serve engine, parts ...string) (got exchange) {
	s, listener := newSite(), newMemoryListener()
	stop := serve(s, listener)
	defer func() { <-stop() }()
	unused, _ := net.Pipe()
	socket := &scriptedSocket{Conn: noDeadlines{unused}, parts: slices.Clone(parts), closed: make(chan struct{})}
	listener.offered <- socket
	<-socket.closed
	got.answers = socket.answers.String()
	got.seen, got.engines = s.notes()
	return got
}

type noDeadlines struct{ net.Conn }

func (noDeadlines) SetReadDeadline(time.Time) error  { return nil }
func (noDeadlines) SetWriteDeadline(time.Time) error { return nil }

func TestAnyMixOfDamagedRequestsCutAnywhereIsAnsweredAsNetHTTPAloneWould(t *testing.T) {
	t.Parallel()
	requests := slices.Repeat([]string{visit, call}, 10)
	for _, c := range strictCases {
		if len(c.sent) < 1000 {
			requests = append(requests, c.sent)
		}
	}
	damage := rapid.SampledFrom([]string{
		"", "\r", "\n", "\r\n", " ", "\t", ":", "%", "/", "?", "#", "@", ",", "0", "\x00", "\x7f", "\xff", chunked,
		host,
		"Content-Length: 5\r\n", "Connection: close\r\n", "Connection: keep-alive\r\n", "Trailer: Host\r\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		sent := strings.Join(rapid.SliceOfN(rapid.SampledFrom(requests), 1, 5).Draw(t, "requests"), "")
		for range rapid.IntRange(0, 3).Draw(t, "faults") {
			at := rapid.IntRange(0, len(sent)-1).Draw(t, "at")
			sent = sent[:at] + damage.Draw(t, "damage") + sent[at+rapid.IntRange(0, 1).Draw(t, "lost"):]
		}
		sent += visit
		var parts []string
		for rest := sent; rest != ""; {
			length := min(len(rest), rapid.SampledFrom([]int{1000, 100, 41, 40, 38, 7, 1}).Draw(t, "length"))
			parts = append(parts, rest[:length])
			rest = rest[length:]
		}
		got, want := inParts((*site).serve, parts...), inParts((*site).serveStandard, sent)
		if got.comparable() != want.comparable() {
			t.Fatalf("%q got\n%.2000s\nwant\n%.2000s", parts, got.comparable(), want.comparable())
		}
	})
}
