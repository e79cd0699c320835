package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/internal/deadlines"
)

// drainTimeout is how long a shutdown waits for requests that are under way.
const drainTimeout = 20 * time.Second

// Started is what a process knows once it is serving.
type Started struct {
	// Address is where it can be reached from this machine.
	Address        string
	BaseURL        string
	MetricsAddress string
	// NewAdminKey is set on the one start that made it.
	NewAdminKey domain.APIKey
}

// Serve runs a process until the context ends, then lets requests finish and closes the stores.
func Serve(ctx context.Context, settings Settings, logger *slog.Logger, announce func(Started)) (err error) {
	if err := settings.check(); err != nil {
		return err
	}
	makeDatabasesPrivate(ctx, settings.DataDir, logger)
	p := newProcess(settings, logger)
	defer func() { err = errors.Join(err, p.opened.close()) }()
	if settings.usesSQLite() {
		lock, err := lockDataDir(settings.DataDir)
		if err != nil {
			return err
		}
		p.opened.add(lock)
	}

	// Listening comes before the stores, so that a busy port cannot use up the one showing of the admin key.
	listener, err := listen("--listen", settings.Listen)
	if err != nil {
		return err
	}
	// Serving closes a listener too, so this is for a start that fails.
	defer func() { _ = listener.Close() }()
	p.started.Address = localAddress(listener)
	sites := map[*net.TCPListener]http.Handler{listener: settings.proxies().WarnOfUntrusted(&p.router, logger)}
	if settings.MetricsListen != "" {
		metrics, err := listen("--metrics-listen", settings.MetricsListen)
		if err != nil {
			return err
		}
		defer func() { _ = metrics.Close() }()
		sites[metrics], p.started.MetricsAddress = p.metrics.Handler(), localAddress(metrics)
	}
	if err := p.assemble(ctx); err != nil {
		return err
	}

	// Jobs outlive the context, because requests that are finishing still wait for projections.
	jobCtx, stopJobs := context.WithCancel(context.WithoutCancel(ctx))
	var jobs sync.WaitGroup
	defer jobs.Wait()
	defer stopJobs()
	for _, job := range p.jobs {
		jobs.Go(func() { job(jobCtx) })
	}
	if p.recorder != nil {
		flushClicks := p.runRecorder(jobCtx)
		defer func() { err = errors.Join(err, flushClicks()) }()
	}
	servers, ctx := errgroup.WithContext(ctx)
	for listener, handler := range sites {
		servers.Go(func() error { return serveHTTP(ctx, listener, handler, logger) })
	}
	announce(p.started)
	err = servers.Wait()
	logger.Info("stopped serving")
	return err
}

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

func serveHTTP(ctx context.Context, sockets *net.TCPListener, handler http.Handler, logger *slog.Logger) error {
	listener := deadlines.Wrap(sockets, time.Second)
	sweeping, stopSweeping := context.WithCancel(context.WithoutCancel(ctx))
	defer stopSweeping()
	go listener.Sweep(sweeping)
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       30 * time.Second,
		WriteTimeout:      60 * time.Second,
		IdleTimeout:       120 * time.Second,
		MaxHeaderBytes:    32 << 10,
		ErrorLog:          slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
	}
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
