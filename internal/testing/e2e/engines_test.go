package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"linkledger/internal/testing/services"
)

// converse sends bytes as they are, and gives the status and any Location of each answer until the connection ends.
func converse(t *testing.T, address, sent string) string {
	t.Helper()
	socket, err := new(net.Dialer).DialContext(t.Context(), "tcp", address)
	noError(t, err)
	defer socket.Close()
	noError(t, socket.SetDeadline(time.Now().Add(time.Minute)))
	_, _ = io.WriteString(socket, sent) // A refusal may come before it is all sent.
	var answers []string
	for in := bufio.NewReader(socket); ; {
		answer, err := http.ReadResponse(in, nil)
		if err != nil {
			return strings.Join(answers, ", ")
		}
		_, _ = io.Copy(io.Discard, answer.Body)
		noError(t, answer.Body.Close())
		answers = append(answers, strings.TrimSpace(fmt.Sprint(answer.StatusCode, " ", answer.Header.Get("Location"))))
	}
}

func TestOddRequestsLeaveOthersTheirOwnAnswersDirectlyAndBehindNginx(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	d.admin.create(object{"url": lunch, "alias": "menu"})
	d.admin.create(object{"url": dinner, "alias": "smuggled"})
	direct := strings.TrimPrefix(d.api.url, "http://")
	proxy := services.StartNginx(t, direct)

	request := func(line, headers string) string {
		return line + " HTTP/1.1\r\nHost: localhost\r\n" + headers + "\r\n"
	}
	const chunked, found = "Transfer-Encoding: chunked\r\n", "302 " + lunch
	smuggled := request("GET /smuggled", "")
	length := fmt.Sprintf("Content-Length: %d\r\n", len(smuggled))
	chunks := fmt.Sprintf("%x\r\n%s\r\n0\r\n\r\n", len(smuggled), smuggled)
	call := request("GET /api/v1/links/menu", "Authorization: Bearer "+d.admin.key+"\r\n")
	last := request("GET /menu", "Connection: close\r\n")
	for _, c := range []struct{ name, sent, want, behindNginx string }{
		{"a mix", call + request("GET /menu", "") + call, "200, " + found + ", 200, " + found, ""},
		{"a body", request("GET /menu", length) + smuggled, found + ", " + found, ""},
		{"an unread body", request("POST /menu", length) + smuggled, "405, " + found, ""},
		{"HTTP/1.0", "GET /menu HTTP/1.0\r\nHost: localhost\r\n\r\n", found, ""},
		{"an absolute target", request("GET http://localhost/menu", ""), found + ", " + found, ""},
		{"escapes", request("GET /%6denu", "") + request("GET /x/../menu", ""), found + ", 404, " + found, ""},
		{"a bad escape", request("GET /menu%zz", ""), "400", ""},
		{"a long header", request("GET /menu", "X-Long: "+strings.Repeat("a", 6000)+"\r\n"), found + ", " + found, ""},
		{"too long a header", request("GET /menu", "X-Long: "+strings.Repeat("a", 42<<10)+"\r\n"), "431", "400"},
		{"two lengths", request("GET /menu", "Content-Length: 0\r\n"+length) + smuggled, "400", ""},
		{"identity", request("GET /menu", "Transfer-Encoding: identity\r\n"), "501", ""},
		{"a length and chunks", request("GET /menu", length+chunked) + chunks, found + ", " + found, "400"},
		{"chunks", request("GET /menu", chunked) + chunks, found + ", " + found, ""},
	} {
		if got := converse(t, direct, c.sent+last); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
		if got, want := converse(t, proxy, c.sent+last), cmp.Or(c.behindNginx, c.want); got != want {
			t.Errorf("%s, behind nginx: got %s, want %s", c.name, got, want)
		}
		// This visitor shares nginx's connection with the last.
		if got := converse(t, proxy, last); got != found {
			t.Errorf("after %s, another visitor got %s", c.name, got)
		}
	}
	d.admin.awaitStats("/links/menu/stats", 0, int(d.api.metric("clicks_served_total")))
}
