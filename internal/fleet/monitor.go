package fleet

import (
	"context"
	"io"
	"log/slog"
	"math"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// queryTimeout is for the small queries that must not hang with the database.
const queryTimeout = 3 * time.Second

// monitor is a worker's metrics and health check.
type monitor struct {
	queue    *queue
	registry *prometheus.Registry
	running  prometheus.Gauge
	attempts *prometheus.CounterVec
	pages    prometheus.Counter
	seconds  prometheus.Histogram
}

func newMonitor(q *queue) *monitor {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	m := &monitor{
		queue: q, registry: registry,
		running:  add.NewGauge(prometheus.GaugeOpts{Name: "botaudit_sites_running", Help: "Sites that this worker is auditing."}),
		attempts: add.NewCounterVec(prometheus.CounterOpts{Name: "botaudit_attempts_total", Help: "Attempts at a site, by result."}, []string{"result"}),
		pages:    add.NewCounter(prometheus.CounterOpts{Name: "botaudit_pages_total", Help: "Pages of the sites that are done."}),
		seconds: add.NewHistogram(prometheus.HistogramOpts{
			Name: "botaudit_site_seconds", Help: "Time of the attempt that finished a site.", Buckets: prometheus.ExponentialBuckets(1, 4, 8),
		}),
	}
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "botaudit_sites_queued", Help: "Sites that wait for any worker."}, m.queued)
	for _, r := range []result{resultComplete, resultIncomplete, resultFailed, resultHandedBack, resultBusy} {
		m.attempts.WithLabelValues(string(r)) // from zero, so that the first one shows as an increase
	}
	return m
}

func (m *monitor) count(r result, pages int, took time.Duration) {
	m.attempts.WithLabelValues(string(r)).Inc()
	if r == resultComplete || r == resultIncomplete {
		m.pages.Add(float64(pages))
		m.seconds.Observe(took.Seconds())
	}
}

func (m *monitor) queued() (sites float64) {
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	if m.queue.pool.QueryRow(ctx, `SELECT count(*) FROM river_job WHERE state IN ('available', 'scheduled', 'retryable')`).Scan(&sites) != nil {
		return math.NaN()
	}
	return sites
}

func (m *monitor) health(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), queryTimeout)
	defer cancel()
	if m.queue.pool.Ping(ctx) != nil {
		http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
		return
	}
	_, _ = io.WriteString(w, "ok\n")
}

func (m *monitor) serve(address string, log *slog.Logger) (stop func(), err error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", m.health)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: queryTimeout}
	go func() { _ = server.Serve(listener) }()
	log.Info("serving /metrics and /healthz", "address", listener.Addr().String())
	return func() { _ = server.Close() }, nil
}
