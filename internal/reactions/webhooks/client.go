package webhooks

import (
	"errors"
	"net"
	"net/http"
	"net/netip"
	"syscall"
	"time"

	"linkledger/domain"
)

const (
	attemptTimeout = 15 * time.Second
	// maxResponseBytes bounds an answer's headers, and what is read of its body.
	maxResponseBytes = 64 << 10
	idleConnections  = 32
)

var errPrivateAddress = errors.New("the endpoint's name leads to a private address, which this webhook may not reach")

// newTrustedClient may reach any address, through the environment's proxy if there is one.
func newTrustedClient() *http.Client {
	return newClient(&http.Transport{Proxy: http.ProxyFromEnvironment})
}

// newGuardedClient judges the very address that it is about to connect to, so no answer of DNS can get past it, however
// it changes. It uses no proxy, since a proxy would look the name up itself.
func newGuardedClient(policy domain.WebhookPolicy, resolver *net.Resolver) *http.Client {
	dialer := &net.Dialer{
		Resolver: resolver,
		Timeout:  attemptTimeout,
		Control: func(_, address string, _ syscall.RawConn) error {
			target, err := netip.ParseAddrPort(address)
			if err != nil || !policy.Allows(target.Addr()) {
				return errPrivateAddress
			}
			return nil
		},
	}
	return newClient(&http.Transport{DialContext: dialer.DialContext})
}

// newClient follows no redirect, and unpacks no answer.
func newClient(transport *http.Transport) *http.Client {
	transport.DisableCompression = true
	transport.MaxIdleConns = idleConnections
	transport.IdleConnTimeout = time.Minute
	transport.TLSHandshakeTimeout = attemptTimeout
	transport.MaxResponseHeaderBytes = maxResponseBytes
	return &http.Client{
		Transport:     transport,
		Timeout:       attemptTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}
