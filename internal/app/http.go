package app

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"

	httpserver "linkledger/handlers/server"
)

// metricsConnections is plenty for those who scrape metrics.
const metricsConnections = 32

func listen(ctx context.Context, flag, address string) (net.Listener, error) {
	listener, err := httpserver.Listen(ctx, address)
	if err != nil {
		return nil, fmt.Errorf("cannot use %s %s: %w", flag, address, err)
	}
	return listener, nil
}

func localAddress(listener net.Listener) string {
	if address, ok := listener.Addr().(*net.TCPAddr); ok && address.IP.IsUnspecified() {
		return "http://127.0.0.1:" + strconv.Itoa(address.Port)
	}
	return "http://" + listener.Addr().String()
}

// A port is one address that is served.
type port struct {
	sockets net.Listener
	config  httpserver.Config
}

// connectionLimit gives how many connections can be kept, of those wanted, and leave the stores their descriptors.
func connectionLimit(wanted int) int {
	const forStores = 256
	files := maxOpenFiles()
	return min(wanted, max(files-forStores, files/4))
}

// A switchable is a handler that can be replaced while requests are being served.
type switchable[H http.Handler] struct {
	current atomic.Pointer[H]
}

func (s *switchable[H]) set(handler H) { s.current.Store(&handler) }

func (s *switchable[H]) get() H { return *s.current.Load() }

func (s *switchable[H]) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.get().ServeHTTP(w, r) }
