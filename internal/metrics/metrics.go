// Package metrics is what a process reports to Prometheus. No label ever holds a code, a destination or a key.
package metrics

import (
	"cmp"
	"math"
	"net/http"
	"net/http/pprof"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"linkledger/domain"
	"linkledger/projections"
	"linkledger/readmodels/resolution"
)

// Metrics is one process's registry.
type Metrics struct {
	registry   *prometheus.Registry
	factory    promauto.Factory
	visitCount atomic.Uint64
	visits     *prometheus.CounterVec
	visitTime  *prometheus.HistogramVec
	// redirects and cachedTime are the series of the usual visit. They are looked up once, because a lookup by label
	// takes longer than finding the visit's link.
	redirects   prometheus.Counter
	cachedTime  prometheus.Observer
	requests    *prometheus.CounterVec
	requestTime *prometheus.HistogramVec
}

// New makes a registry with the Go runtime's metrics and those of HTTP.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
	)
	m := &Metrics{
		registry: registry,
		factory:  promauto.With(prometheus.WrapRegistererWithPrefix("linkledger_", registry)),
	}
	buckets := []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, 1, 2.5, 10}
	m.visits = m.factory.NewCounterVec(
		prometheus.CounterOpts{Name: "visits_total", Help: "Visits, by HTTP status."}, []string{"status"},
	)
	m.visitTime = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "visit_duration_seconds",
		Help:    "Time to answer a visit, by where the answer came from.",
		Buckets: buckets,
	}, []string{"source"})
	m.redirects = m.visits.WithLabelValues("302")
	m.cachedTime = m.visitTime.WithLabelValues(string(resolution.FromProcess))
	m.requests = m.factory.NewCounterVec(
		prometheus.CounterOpts{Name: "api_requests_total", Help: "API requests."}, []string{"route", "status"},
	)
	m.requestTime = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "api_request_duration_seconds", Help: "Time to answer an API request.", Buckets: buckets,
	}, []string{"route"})
	return m
}

// Handler serves /metrics and the runtime's profiles, but not its command line, which may hold keys.
func (m *Metrics) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 4}))
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	for _, name := range []string{"heap", "goroutine"} {
		mux.Handle("GET /debug/pprof/"+name, pprof.Handler(name))
	}
	return mux
}

// Visit counts a visit.
func (m *Metrics) Visit(source resolution.Source, status int, took time.Duration) {
	m.visitCount.Add(1)
	if status == http.StatusFound && source == resolution.FromProcess {
		m.redirects.Inc()
		m.cachedTime.Observe(took.Seconds())
		return
	}
	m.visits.WithLabelValues(strconv.Itoa(status)).Inc()
	m.visitTime.WithLabelValues(cmp.Or(string(source), "none")).Observe(took.Seconds())
}

// Request counts an API request.
func (m *Metrics) Request(route string, status int, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(status)).Inc()
	m.requestTime.WithLabelValues(route).Observe(took.Seconds())
}

// WatchResolver reports how much of the visits' work reaches the event store.
func (m *Metrics) WatchResolver(resolver *resolution.Resolver) {
	m.counter("visit_store_reads_total", "Streams read from the event store for visits.", nil, resolver.StoreReads)
	m.counter("visit_head_checks_total", "Shared reads of the log's head, to confirm that links do not exist.", nil,
		resolver.HeadChecks)
	m.counter("visit_redis_failures_total", "Calls to Redis for visits that failed or timed out.", nil,
		resolver.SharedFailures)
	m.counter("visit_replica_failures_total", "Reads of --event-store-replica for visits that failed or timed out.",
		nil, resolver.StandbyFailures)
	m.gauge("visit_store_read_ratio", "Store reads as a share of visits, since the process started.", nil,
		func() float64 { return float64(resolver.StoreReads()) / float64(max(1, m.visitCount.Load())) })
}

// WatchProjection reports a runner's lag, and whether it has halted.
func (m *Metrics) WatchProjection(name string, runner *projections.Runner) {
	labels := prometheus.Labels{"projection": name}
	m.gauge("projection_lag_seconds", "Time since the projection was last known to hold the whole log.", labels,
		func() float64 { return runner.Lag().Seconds() })
	m.flag("projection_halted", "1 if the projection has met something that retrying cannot mend.", labels,
		runner.Halted)
}

// WatchIDs reports the share of generated codes that is reserved, or NaN when that cannot be read.
func (m *Metrics) WatchIDs(reserved func() (domain.ID, error)) {
	m.gauge("id_space_used_ratio", "Share of the 62^7 generated codes that has been reserved.", nil, func() float64 {
		count, err := reserved()
		if err != nil {
			return math.NaN()
		}
		return float64(count) / float64(domain.IDSpace)
	})
}

func (m *Metrics) counter(name, help string, labels prometheus.Labels, read func() uint64) {
	m.factory.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 {
		return float64(read())
	})
}

func (m *Metrics) gauge(name, help string, labels prometheus.Labels, read func() float64) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, read)
}

// flag adds a gauge that is 1 while a condition holds, and otherwise 0.
func (m *Metrics) flag(name, help string, labels prometheus.Labels, holds func() bool) {
	m.gauge(name, help, labels, func() float64 {
		if holds() {
			return 1
		}
		return 0
	})
}
