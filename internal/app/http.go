package app

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"linkledger/handlers/admission"
	"linkledger/handlers/visitor"
	"linkledger/internal/deadlines"
)

// metricsConnections is plenty for those who scrape metrics.
const metricsConnections = 32

// drainTimeout is how long a shutdown waits for requests that are under way.
const drainTimeout = 20 * time.Second

func listen(flag, address string) (listener *net.TCPListener, err error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err == nil {
		listener, err = net.ListenTCP("tcp", resolved)
	}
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
	sockets        *net.TCPListener
	handler        http.Handler
	maxConnections int
	proxies        visitor.Proxies
}

// connectionLimit gives how many connections can be kept, of those wanted, and leave the stores their descriptors.
func connectionLimit(wanted int) int {
	const forStores = 256
	files := maxOpenFiles()
	return min(wanted, max(files-forStores, files/4))
}

func (p port) serve(ctx context.Context, logger *slog.Logger) error {
	listener := deadlines.Wrap(p.sockets, time.Second)
	sweeping, stopSweeping := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSweeping()
	go listener.Sweep(sweeping)
	server := &http.Server{
		Handler:           p.handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      60 * time.Second,
		IdleTimeout:       120 * time.Second,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
	admission.LimitConnections(server, p.maxConnections, p.proxies)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTimeout)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		logger.WarnContext(ctx, "cutting off requests that did not finish in time")
		return server.Close()
	}
	return nil
}

// A switchable is a handler that can be replaced while requests are being served.
type switchable struct {
	current atomic.Pointer[http.Handler]
}

func (s *switchable) set(handler http.Handler) { s.current.Store(&handler) }

func (s *switchable) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	(*s.current.Load()).ServeHTTP(w, r)
}
