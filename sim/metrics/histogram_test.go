package metrics_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// samples span many powers of ten, on both sides of 0.
func samples() []float64 {
	random, values := rand.New(rand.NewPCG(1, 2)), []float64{0}
	for range 999 {
		values = append(values, random.NormFloat64()*math.Pow(10, 8*random.Float64()-4))
	}
	return values
}

func histogramOf(values ...float64) *metrics.Histogram {
	var h metrics.Histogram
	for _, value := range values {
		h.Add(value)
	}
	return &h
}

func TestPercentilesAreCloseToTrueSamples(t *testing.T) {
	sorted := slices.Sorted(slices.Values(samples()))
	h := histogramOf(samples()...)
	for rank, want := range sorted {
		if got := h.Percentile(float64(rank+1) / 10); math.Abs(got-want) > 0.002*math.Abs(want) {
			t.Errorf("rank %d is %v, want %v", rank+1, got, want)
		}
	}
	if h.Percentile(0) != sorted[0] || h.Percentile(100) != sorted[len(sorted)-1] {
		t.Errorf("the ends are %v and %v", h.Percentile(0), h.Percentile(100))
	}
}

func TestRoundNumbersStayExact(t *testing.T) {
	if h := histogramOf(100, 250, 250, 400); h.Percentile(50) != 250 || h.Mean() != 250 {
		t.Errorf("median %v, mean %v", h.Percentile(50), h.Mean())
	}
	tail := histogramOf(slices.Concat(slices.Repeat([]float64{1}, 40959), slices.Repeat([]float64{9}, 41))...)
	if got := tail.Percentile(99.9); got != 1 {
		t.Errorf("with one sample in a thousand slow, p99.9 is %v", got)
	}
}

func TestAnEmptyHistogramHasNoFigures(t *testing.T) {
	if h := histogramOf(); !math.IsNaN(h.Percentile(50)) || !math.IsNaN(h.Mean()) {
		t.Errorf("median %v, mean %v", h.Percentile(50), h.Mean())
	}
}

func TestMergingIsExactInAnyOrder(t *testing.T) {
	parts := append(slices.Collect(slices.Chunk(samples(), 77)), nil)
	for range 2 {
		var merged metrics.Histogram
		for _, part := range parts {
			merged.Merge(histogramOf(part...))
		}
		if !reflect.DeepEqual(&merged, histogramOf(samples()...)) {
			t.Error("the merged parts differ from the whole")
		}
		slices.Reverse(parts)
	}
}

func TestSetsAddUp(t *testing.T) {
	var one, total metrics.Set
	one.Counters[metrics.Reboots] = 2
	one.Time(metrics.HelloAck, 1500*time.Microsecond)
	total.Merge(&one)
	total.Merge(&one)
	want := map[string]metrics.Summary{"hello_ack_ms": {Count: 2, Min: 1.5, P50: 1.5, P95: 1.5, P99: 1.5, Max: 1.5}}
	if got := total.SummariesByName(); !reflect.DeepEqual(got, want) || total.CountersByName()["reboots"] != 4 {
		t.Errorf("%v, %v", got, total.CountersByName())
	}
}

func TestWithoutLeavesNoTraceOfWhatItTakes(t *testing.T) {
	var all, part metrics.Histogram
	for _, value := range []float64{1, 250, 500, 9000} {
		all.Add(value)
	}
	for _, value := range []float64{1, 77, 9000, 9000} {
		part.Add(value)
	}
	rest := all.Without(&part)
	if want := (metrics.Summary{Count: 2, Min: 250, P50: 250, P95: 500, P99: 500, Max: 500}); rest.Summary() != want || !rest.IsConsistent() {
		t.Errorf("got %+v, want %+v", rest, want)
	}
}
