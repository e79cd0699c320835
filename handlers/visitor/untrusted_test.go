package visitor

import (
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"testing"
)

func TestAnUntrustedPrivateProxyIsLoggedOnce(t *testing.T) {
	proxies := Proxies{Trusted: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")}, BelieveLoopback: true}
	var log strings.Builder
	warning := UntrustedWarning{Proxies: proxies, Logger: slog.New(slog.NewTextHandler(&log, nil))}
	for _, c := range []struct {
		peer, header string
		linesSoFar   int
	}{
		{"10.0.0.2:1", "X-Forwarded-For", 0},
		{"127.0.0.1:1", "X-Forwarded-For", 0},
		{"203.0.113.5:1", "X-Forwarded-For", 0},
		{"172.17.0.1:1", "Accept", 0},
		{"172.17.0.1:1", "X-Forwarded-For", 1},
		{"192.168.0.1:1", "Forwarded", 1},
	} {
		warning.Check(SenderOf(&http.Request{RemoteAddr: c.peer, Header: http.Header{c.header: {"198.51.100.7"}}}))
		if lines := strings.Count(log.String(), "\n"); lines != c.linesSoFar {
			t.Errorf("after %s from %s, the log is %q", c.header, c.peer, log.String())
		}
	}
	if !strings.Contains(log.String(), "peer=172.17.0.1") {
		t.Errorf("the log does not name the peer: %s", log.String())
	}
}
