package control

import (
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// bucketsMs bracket the protocol's own times: pings at 250 ms, the safety stop at 500, and HELLO at 2,000.
var bucketsMs = []float64{1, 2.5, 5, 10, 25, 50, 100, 200, 300, 500, 1000, 2000, 5000, 15000, 60000}

func (s *Server) metricsHandler() http.Handler {
	registry := prometheus.NewRegistry()
	registry.MustRegister(prometheus.CollectorFunc(s.collect), collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

// collect gives the fleet's totals, with no labels: the series are the same for any number of robots.
func (s *Server) collect(out chan<- prometheus.Metric) {
	describe := func(name, doc string) *prometheus.Desc { return prometheus.NewDesc("isaac_sim_"+name, doc, nil, nil) }
	gauge := func(name, doc string, value float64) {
		out <- prometheus.MustNewConstMetric(describe(name, doc), prometheus.GaugeValue, value)
	}
	totals := s.Fleet.Totals()
	gauge("robots", "Robots in the run.", float64(totals.Robots))
	gauge("robots_connected", "Robots with a host link up.", float64(totals.Connected))
	gauge("robots_acknowledged", "Robots whose HELLO has been acknowledged.", float64(totals.Acknowledged))
	gauge("robots_silent", "Robots whose host was pinging and has fallen silent.", float64(totals.Silent))
	gauge("time_seconds", "Simulated time.", s.clock().Time)
	out <- prometheus.MustNewConstMetric(describe("skipped_seconds_total", "Time left out because the simulator fell behind."), prometheus.CounterValue, totals.Skipped)
	for i, counter := range metrics.Counters {
		out <- prometheus.MustNewConstMetric(describe(counter.Name+"_total", counter.Doc), prometheus.CounterValue, float64(totals.Counters[i]))
	}
	for i, timing := range metrics.Timings {
		// A wait in progress would move between buckets, whose counts must never fall.
		histogram, buckets, sum := totals.Timings[i].Without(&totals.Open[i]), map[float64]uint64{}, 0.0
		for _, limit := range bucketsMs {
			buckets[limit/1e3] = histogram.AtMost(limit)
		}
		if histogram.Count > 0 {
			sum = histogram.Mean() * float64(histogram.Count) / 1e3
		}
		out <- prometheus.MustNewConstHistogram(describe(strings.TrimSuffix(timing.Name, "_ms")+"_seconds", timing.Doc), histogram.Count, sum, buckets)
	}
}
