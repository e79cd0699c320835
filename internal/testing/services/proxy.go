package services

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/zerolog"

	"linkledger/internal/testing/testlog"
)

// A Proxy stands between a client and one of the test's own servers, and breaks the link on request.
type Proxy struct {
	// URL is the server's, with the proxy's address.
	URL   string
	t     testing.TB
	proxy *toxiproxy.Proxy
	toxic *switchedToxic
}

// StartProxy starts a proxy in front of the server that a URL names.
func StartProxy(t testing.TB, serverURL string) *Proxy {
	t.Helper()
	address, err := url.Parse(serverURL)
	check(t, err)
	server := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(prometheus.NewRegistry()), zerolog.Nop())
	proxy := toxiproxy.NewProxy(server, "proxy", FreeAddress(t), address.Host)
	address.Host = proxy.Listen
	p := &Proxy{URL: address.String(), t: t, proxy: proxy}
	added, err := proxy.Toxics.AddToxicJson(
		strings.NewReader(`{"type": "` + switchedKind + `", "stream": "downstream"}`),
	)
	check(t, err)
	p.toxic, _ = added.Toxic.(*switchedToxic)
	p.start()
	t.Cleanup(proxy.Stop)
	return p
}

// start waits for the port, which a child that is just starting may hold for a moment after it was closed.
func (p *Proxy) start() {
	testlog.Eventually(p.t, "the proxy is listening", func() bool { return p.proxy.Start() == nil })
}

// Cut closes every connection and refuses new ones, until the function that it returns is called.
func (p *Proxy) Cut() (mend func()) {
	p.proxy.Stop()
	return p.start
}

// DropReplies lets requests through and discards their answers. Mending it closes the connections that it affected.
func (p *Proxy) DropReplies() (mend func()) { return p.toxic.begin(trouble{drop: true}) }

// DelayReplies holds back every answer for some milliseconds.
func (p *Proxy) DelayReplies(milliseconds int) (mend func()) {
	return p.toxic.begin(trouble{delay: time.Duration(milliseconds) * time.Millisecond})
}
