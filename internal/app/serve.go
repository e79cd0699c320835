package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"linkledger/domain"
	"linkledger/handlers"
	"linkledger/handlers/pages"
	httpserver "linkledger/handlers/server"
	"linkledger/internal/datadir"
	"linkledger/internal/metrics"
	"linkledger/internal/recovery"
	"linkledger/internal/sqldb"
)

// retryInterval is how often a server that is refusing the log looks whether it has been repaired.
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
	settings Settings
	logger   *slog.Logger
	started  Started
	site     switchable[*handlers.Router]
	metrics  switchable[http.Handler]
	// router has the public pages, and the handlers of no role.
	router handlers.Router
	// process is nil while the log is not served.
	process *process
	// earlier holds what the last process saw of the log, once there has been one.
	earlier []recovery.Store
}

// Serve runs until the context ends, then lets requests finish and closes the stores.
func Serve(ctx context.Context, settings Settings, logger *slog.Logger, announce func(Started)) (err error) {
	if err := settings.check(); err != nil {
		return err
	}
	makeDatabasesPrivate(ctx, settings.dir(), logger)
	// The folder's lock outlasts each process and its stores.
	folder := &installation{settings: settings, logger: logger}
	defer func() { err = folder.close(err) }()
	if err := folder.Lock(); err != nil {
		return err
	}
	s := &server{settings: settings, logger: logger}

	// Listening comes before the stores, so that a busy port cannot use up the one showing of the admin key.
	listener, err := listen(ctx, "--listen", settings.Listen)
	if err != nil {
		return err
	}
	// Serving closes a listener too, so this is for a start that fails.
	defer func() { _ = listener.Close() }()
	s.started.Address = localAddress(listener)
	ports := []port{{sockets: listener, config: httpserver.Config{
		Handler:        &s.site,
		Router:         s.site.get,
		MaxConnections: connectionLimit(settings.MaxConnections),
		Proxies:        settings.proxies(),
		Logger:         logger,
	}}}
	if settings.MetricsListen != "" {
		metricsListener, err := listen(ctx, "--metrics-listen", settings.MetricsListen)
		if err != nil {
			return err
		}
		defer func() { _ = metricsListener.Close() }()
		ports = append(ports, port{sockets: metricsListener, config: httpserver.Config{
			Handler:        &s.metrics,
			MaxConnections: metricsConnections,
			Logger:         logger,
		}})
		s.started.MetricsAddress = localAddress(metricsListener)
	}
	base, err := parseBaseURL(cmp.Or(settings.BaseURL, s.started.Address))
	if err != nil {
		return err
	}
	s.started.BaseURL = base.String()
	s.router = newRouter(settings, base)
	if s.router.CORS, err = settings.cors(); err != nil {
		return err
	}

	if err := s.startProcess(ctx); err != nil {
		if !recovery.IsRepairable(err) {
			return err
		}
		s.refuse(ctx, err)
	}
	servers, ctx := errgroup.WithContext(ctx)
	for _, p := range ports {
		servers.Go(func() error { return httpserver.Serve(ctx, p.sockets, p.config) })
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

func newRouter(settings Settings, base *url.URL) handlers.Router {
	basePath := base.Path
	site := pages.Site{
		BaseURL:    base.String(),
		BasePath:   basePath,
		Console:    cmp.Or(strings.TrimRight(settings.ConsoleURL, "/"), basePath+"/console"),
		Contact:    settings.Contact,
		SampleData: settings.SampleData,
	}
	return handlers.Router{
		BasePath: basePath,
		Root:     cmp.Or(settings.RootRedirect, site.Console+"/"),
		Pages:    pages.New(site),
	}
}

// makeDatabasesPrivate closes the data folder's databases to other users. Opening a database does that too, but one
// that these settings do not use, such as clicks.db after a move to ClickHouse, still holds its data.
func makeDatabasesPrivate(ctx context.Context, dir datadir.Dir, logger *slog.Logger) {
	for _, path := range dir.Databases() {
		if err := sqldb.MakePrivate(path); err != nil {
			logger.ErrorContext(ctx, "others may be able to read a database; make this user its owner", "error", err)
		}
	}
}

// startProcess assembles a process and puts it behind the ports. If that fails, it leaves no store open.
func (s *server) startProcess(ctx context.Context) error {
	stores := &installation{settings: s.settings, logger: s.logger}
	b := &builder{installation: stores, baseURL: s.started.BaseURL, metrics: metrics.New()}
	p, err := b.assemble(ctx, s.router, s.earlier)
	if err != nil {
		return stores.close(err)
	}
	p.start(ctx)
	s.site.set(p.router)
	s.metrics.set(p.metrics.Handler())
	if s.started.NotServed != nil {
		s.logger.InfoContext(ctx, "serving the log again", "epoch", p.log.ledger.Epoch)
	}
	s.process = p
	s.started.NewAdminKey = p.newAdminKey
	s.started.NotServed = nil
	return nil
}

// restartProcess is startProcess for a server that is already answering, and goes on whatever the error.
func (s *server) restartProcess(ctx context.Context) {
	if err := s.startProcess(ctx); err != nil {
		s.refuse(ctx, err)
	}
}

// refuse puts 503s behind the ports, in place of a process that has ended or could not start.
// It logs the cause, unless that is the same as the last.
func (s *server) refuse(ctx context.Context, cause error) {
	refusing := metrics.New()
	refusing.WatchLog(false)
	s.site.set(s.router.NotServed())
	s.metrics.set(refusing.Handler())

	logged := s.started.NotServed != nil && s.started.NotServed.Error() == cause.Error()
	if !logged && ctx.Err() == nil {
		s.logger.ErrorContext(ctx, "not serving the log; every request gets 503", "error", cause)
	}
	s.started.NotServed = cause
}

// supervise replaces the process whenever its guard stops it or its stores need reopening, until the context ends.
func (s *server) supervise(ctx context.Context) {
	for ctx.Err() == nil {
		if s.process == nil {
			select {
			case <-time.After(retryInterval):
				s.restartProcess(ctx)
			case <-ctx.Done():
			}
			continue
		}
		select {
		case <-s.process.log.guard.Stopped():
			s.dropProcess(ctx, s.process.log.guard.Cause())
		case <-s.process.log.disk.reopen:
			s.dropProcess(ctx, errReopening)
			s.restartProcess(ctx)
		case <-ctx.Done():
		}
	}
}

func (s *server) dropProcess(ctx context.Context, cause error) {
	s.earlier = []recovery.Store{s.process.log.guard.AsStore()}
	s.refuse(ctx, cause)
	if err := s.process.stop(ctx); err != nil {
		s.logger.ErrorContext(ctx, "the stores did not close cleanly", "error", err)
	}
	s.process = nil
}
