package metrics

import (
	"net/http"
	"regexp"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"brethren/coordinator"
	"brethren/internal/api"
	"brethren/wire"
	"brethren/worker"
)

// maxScrapes limits concurrent scrapes, because the route needs no secret.
const maxScrapes = 8

// Links describes a process's connections to the rest of the cluster.
type Links struct {
	Members int
	Broker  *nats.Conn // nil until there is one
}

// Cluster is a cluster at one moment.
type Cluster struct {
	Status   coordinator.Status
	Workload api.Workload
}

// Coordinator serves the whole cluster's metrics. current returns nil until the coordinator has started.
func Coordinator(release string, links func() Links, current func() *Cluster, timings *Timings) http.Handler {
	return serve(release, links, func(s scrape) {
		timings.roundTrip.Collect(s)
		timings.firstLine.Collect(s)
		if c := current(); c != nil {
			s.cluster(c.Status, c.Workload)
		}
	})
}

// Worker serves one worker's metrics. Their names start with local_, so that no query adds them to the
// coordinator's totals. current returns nil until the worker has started.
func Worker(release string, links func() Links, current func() *worker.Worker) http.Handler {
	return serve(release, links, func(s scrape) {
		if w := current(); w != nil {
			status := w.Status()
			for _, state := range []string{"searching", "idle", "waiting"} {
				s.gauge("local_state", "1 for this worker's state.", truth(state == status.State), "state", state)
			}
			s.gauge("local_shards", "Shards that this worker owns.", float64(status.Shards))
			s.gauge("local_shard_entries", "Entries in its shards.", float64(status.Entries))
			s.effort("local_", status.Effort)
		}
	})
}

func serve(release string, links func() Links, more func(scrape)) http.Handler {
	registry := prometheus.NewRegistry()
	liveHeap := collectors.GoRuntimeMetricsRule{Matcher: regexp.MustCompile("^/gc/heap/live:bytes$")}
	registry.MustRegister(
		collectors.NewGoCollector(collectors.WithGoCollectorRuntimeMetrics(liveHeap)),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		collector(func(s scrape) {
			s.gauge("build_info", "1, with the version.", 1, "version", release)
			s.links(links())
			more(s)
		}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{MaxRequestsInFlight: maxScrapes, ErrorHandling: promhttp.ContinueOnError})
}

func (s scrape) links(links Links) {
	s.gauge("members", "Live members by gossip, this process included.", float64(links.Members))
	s.gauge("broker_connected", "1 while connected to the broker.", truth(links.Broker != nil && links.Broker.IsConnected()))
	if links.Broker != nil {
		s.counter("broker_reconnects_total", "Reconnections to the broker.", links.Broker.Stats().Reconnects)
	}
}

func (s scrape) cluster(status coordinator.Status, load api.Workload) {
	s.gauge("nodes_per_second", "The cluster's recent search speed.", status.NPS)
	s.gauge("searches", "Searches that run or wait, including those that a client holds back until there are workers.", float64(len(status.Searches)+load.Searches))
	s.gauge("single_searches", "The games and analyses of one position among those searches.", float64(load.Single+load.Searches))
	s.gauge("queued_positions", "Positions of files and trees that are still to be searched.", float64(load.Positions))
	s.gauge("queued_searches", "Searches that wait for a worker.", float64(status.QueuedSearches+load.Searches))
	s.gauge("queued_jobs", "Jobs that are ready but not started.", float64(status.QueuedJobs))
	s.counter("searches_total", "Searches started.", status.Totals.Searches)
	s.counter("jobs_issued_total", "Jobs sent to workers.", status.JobsIssued)
	s.counter("jobs_finished_total", "Jobs answered.", status.JobsFinished)
	s.counter("jobs_reissued_total", "Jobs sent again because their worker was lost.", status.JobsReissued)
	s.effort("", status.Effort)
	states, threads := map[string]int{"searching": 0, "idle": 0, "waiting": 0, "leaving": 0, "lost": 0}, 0
	for _, w := range status.Workers {
		states[w.State]++
		if w.Ready {
			threads += w.Threads
		}
		s.gauge("worker_nodes_per_second", "A worker's recent search speed.", w.NPS, "worker", w.Name)
		s.gauge("worker_busy_ratio", "The fraction of recent time that a worker spent searching.", w.Busy, "worker", w.Name)
		s.gauge("worker_round_trip_seconds", "The round-trip time between the coordinator and a worker.", w.RoundTrip.Seconds(), "worker", w.Name)
		s.gauge("worker_shards", "Shards that a worker owns.", float64(w.Shards), "worker", w.Name)
		s.gauge("worker_shard_entries", "Entries in its shards.", float64(w.Entries), "worker", w.Name)
	}
	for state, count := range states {
		s.gauge("workers", "Workers, by state.", float64(count), "state", state)
	}
	s.gauge("threads", "Threads of the workers that search or are idle.", float64(threads))
}

func (s scrape) effort(prefix string, e wire.Effort) {
	s.counter(prefix+"nodes_total", "Positions searched.", e.Nodes)
	s.counter(prefix+"tablebase_hits_total", "Positions found in tablebases.", e.TablebaseHits)
	s.counter(prefix+"jobs_run_total", "Jobs run, or helped with.", e.Jobs)
	s.counter(prefix+"table_stores_total", "Entries stored in shards.", e.Stores)
	s.counter(prefix+"table_probes_total", "Lookups in shards.", e.Probes)
	s.counter(prefix+"table_hits_total", "Lookups in shards that found an entry.", e.Hits)
	s.counter(prefix+"table_pushes_total", "Entries broadcast.", e.Pushes)
	s.counter(prefix+"table_drops_total", "Messages and entries dropped because a queue was full.", e.Drops)
	s.counter(prefix+"messages_received_total", "Messages that workers received.", e.MessagesIn)
	s.counter(prefix+"messages_sent_total", "Messages that workers sent.", e.MessagesOut)
	s.counter(prefix+"received_bytes_total", "Bytes that workers received.", e.BytesIn)
	s.counter(prefix+"sent_bytes_total", "Bytes that workers sent.", e.BytesOut)
}

// collector is an unchecked collector, because its series appear and disappear with workers.
type collector func(scrape)

func (collector) Describe(chan<- *prometheus.Desc)       {}
func (c collector) Collect(out chan<- prometheus.Metric) { c(out) }

// scrape collects the series of one scrape. A series has at most one label, given as its name and value.
type scrape chan<- prometheus.Metric

func (s scrape) gauge(name, help string, value float64, label ...string) {
	s.add(name, help, prometheus.GaugeValue, value, label)
}

func (s scrape) counter(name, help string, value uint64) {
	s.add(name, help, prometheus.CounterValue, float64(value), nil)
}

func (s scrape) add(name, help string, kind prometheus.ValueType, value float64, label []string) {
	labels := prometheus.Labels{}
	if label != nil {
		labels[label[0]] = strings.ToValidUTF8(label[1], "?")
	}
	s <- prometheus.MustNewConstMetric(prometheus.NewDesc("brethren_"+name, help, nil, labels), kind, value)
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
