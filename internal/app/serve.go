package app

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/internal/metrics"
	"linkledger/internal/recovery"
)

// retryInterval is how often a server that is refusing the log looks whether it has been mended.
const retryInterval = 500 * time.Millisecond

var errReopening = errors.New("the data disk has room again, so the stores are being reopened")

// Started is what a process knows once it is serving.
type Started struct {
	// Address is where it can be reached from this machine.
	Address        string
	BaseURL        string
	MetricsAddress string
	// NewAdminKey is set on the one start that made it.
	NewAdminKey domain.APIKey
	// NotServed says why it is answering 503 in place of serving the log, if it is.
	NotServed error
}

// A server is one run of serve. It keeps its ports for the whole run, and has a process behind them for as long as
// the log can be served. After a rewind it drops that process, with every cache and job, and later assembles another.
type server struct {
	settings      Settings
	logger        *slog.Logger
	started       Started
	site, metrics switchable
	// process is nil while the log is not served.
	process *process
	// remembered holds the last process's mark, once there has been one.
	remembered []recovery.Store
}

// Serve runs until the context ends, then lets requests finish and closes the stores.
func Serve(ctx context.Context, settings Settings, logger *slog.Logger, announce func(Started)) (err error) {
	if err := settings.check(); err != nil {
		return err
	}
	makeDatabasesPrivate(ctx, settings.DataDir, logger)
	var opened closers
	defer func() { err = errors.Join(err, opened.close()) }()
	if err := lockDataDirIfUsed(settings, &opened); err != nil {
		return err
	}
	s := &server{settings: settings, logger: logger}

	// Listening comes before the stores, so that a busy port cannot use up the one showing of the admin key.
	listener, err := listen("--listen", settings.Listen)
	if err != nil {
		return err
	}
	// Serving closes a listener too, so this is for a start that fails.
	defer func() { _ = listener.Close() }()
	s.started.Address = localAddress(listener)
	sites := map[*net.TCPListener]http.Handler{listener: settings.proxies().WarnOfUntrusted(&s.site, logger)}
	if settings.MetricsListen != "" {
		metricsListener, err := listen("--metrics-listen", settings.MetricsListen)
		if err != nil {
			return err
		}
		defer func() { _ = metricsListener.Close() }()
		sites[metricsListener] = &s.metrics
		s.started.MetricsAddress = localAddress(metricsListener)
	}

	// A log that may yet be mended is waited for. Anything else is a mistake in the settings.
	err = s.startProcess(ctx)
	if err != nil && !errors.Is(err, recovery.ErrRewound) && !errors.Is(err, recovery.ErrUnfinishedRestore) {
		return err
	}
	servers, ctx := errgroup.WithContext(ctx)
	for listener, handler := range sites {
		servers.Go(func() error { return serveHTTP(ctx, listener, handler, logger) })
	}
	announce(s.started)
	s.supervise(ctx)
	err = servers.Wait()
	logger.Info("stopped serving")
	if s.process != nil {
		err = errors.Join(err, s.process.stop(ctx))
	}
	return err
}

// startProcess puts a process behind the ports, or else 503s.
func (s *server) startProcess(ctx context.Context) error {
	p := newProcess(s.settings, s.started, s.remembered, s.logger)
	if err := p.assemble(ctx); err != nil {
		s.refuse(ctx, p, err)
		return errors.Join(err, p.opened.close())
	}
	p.start(ctx)
	s.site.set(&p.router)
	s.metrics.set(p.metrics.Handler())
	if s.started.NotServed != nil {
		s.logger.InfoContext(ctx, "serving the log again", "epoch", p.ledger.Epoch)
	}
	s.process = p
	s.started = p.started
	s.started.NotServed = nil
	return nil
}

// refuse puts 503s behind the ports, in place of a process that has ended or could not start.
func (s *server) refuse(ctx context.Context, p *process, cause error) {
	refusing := metrics.New()
	refusing.WatchLog(false)
	s.site.set(p.router.NotServed())
	s.metrics.set(refusing.Handler())
	s.started.BaseURL = p.started.BaseURL

	// The first start reports a fatal cause by exiting with it.
	reported := s.started.NotServed != nil && s.started.NotServed.Error() == cause.Error()
	waiting := errors.Is(cause, recovery.ErrRewound) || errors.Is(cause, recovery.ErrUnfinishedRestore)
	if !reported && ctx.Err() == nil && (waiting || s.remembered != nil || s.started.NotServed != nil) {
		s.logger.ErrorContext(ctx, "not serving the log; every request gets 503", "error", cause)
	}
	s.started.NotServed = cause
}

// supervise replaces the process whenever its guard stops it or it asks for that, until the context ends.
func (s *server) supervise(ctx context.Context) {
	for ctx.Err() == nil {
		if s.process == nil {
			select {
			case <-time.After(retryInterval):
				_ = s.startProcess(ctx) // It has logged why not.
			case <-ctx.Done():
			}
			continue
		}
		select {
		case <-s.process.guard.Stopped():
			s.dropProcess(ctx, s.process.guard.Cause())
		case <-s.process.reopen:
			s.dropProcess(ctx, errReopening)
			_ = s.startProcess(ctx) // It has logged why not.
		case <-ctx.Done():
		}
	}
}

func (s *server) dropProcess(ctx context.Context, cause error) {
	p := s.process
	s.process = nil
	s.remembered = []recovery.Store{recovery.Memory(recovery.LabelOf(p.ledger), p.guard.Mark())}
	s.refuse(ctx, p, cause)
	if err := p.stop(ctx); err != nil {
		s.logger.ErrorContext(ctx, "the stores did not close cleanly", "error", err)
	}
}
