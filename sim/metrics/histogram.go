// Package metrics counts and times what happens on a robot's links, in forms
// that add up exactly over a fleet.
package metrics

import (
	"maps"
	"math"
	"slices"
)

// precisionBits of a value's mantissa choose its bucket, so that a percentile
// is within 0.2% of a true sample.
const (
	precisionBits = 8
	droppedBits   = 52 - precisionBits
)

// Histogram is a distribution of numbers. The zero value is empty. Its fields
// are exported to be stored; use the methods to read it.
type Histogram struct {
	Count   uint64           `json:"count"`
	Min     float64          `json:"min"`
	Max     float64          `json:"max"`
	Buckets map[int32]uint64 `json:"buckets,omitempty"`
}

// bucketOf keeps order: a larger value never has a smaller bucket. It rounds to
// the nearest, so that a round number such as 250 stands for itself.
func bucketOf(value float64) int32 {
	bucket := int32((math.Float64bits(math.Abs(value)) + 1<<(droppedBits-1)) >> droppedBits)
	if value < 0 {
		return -bucket
	}
	return bucket
}

func valueOf(bucket int32) float64 {
	return math.Copysign(math.Float64frombits(uint64(max(bucket, -bucket))<<droppedBits), float64(bucket))
}

// Add counts one finite value.
func (h *Histogram) Add(value float64) {
	h.widen(value, value)
	h.Buckets[bucketOf(value)]++
	h.Count++
}

func (h *Histogram) widen(low, high float64) {
	if h.Count == 0 {
		h.Min, h.Max, h.Buckets = low, high, map[int32]uint64{}
	}
	h.Min, h.Max = min(h.Min, low), max(h.Max, high)
}

// Merge adds all of other's values. The result does not depend on the order.
func (h *Histogram) Merge(other *Histogram) {
	if other.Count == 0 {
		return
	}
	h.widen(other.Min, other.Max)
	for bucket, count := range other.Buckets {
		h.Buckets[bucket] += count
	}
	h.Count += other.Count
}

// Without returns the values other than those of part. It passes over any of
// part's that h lacks. Once Min or Max has gone, the new one is as precise as a percentile.
func (h *Histogram) Without(part *Histogram) *Histogram {
	rest := new(Histogram)
	for bucket, count := range h.Buckets {
		taken := part.Buckets[bucket]
		if count <= taken {
			continue
		}
		low, high := valueOf(bucket), valueOf(bucket)
		if bucket == bucketOf(h.Min) {
			low, high = h.Min, max(high, h.Min)
		}
		if bucket == bucketOf(h.Max) {
			low, high = min(low, h.Max), h.Max
		}
		rest.widen(low, high)
		rest.Buckets[bucket] = count - taken
		rest.Count += count - taken
	}
	return rest
}

// IsConsistent reports whether the fields of a stored histogram agree with each other.
func (h *Histogram) IsConsistent() bool {
	var total uint64
	for _, count := range h.Buckets {
		total += count
	}
	buckets := slices.Sorted(maps.Keys(h.Buckets))
	return total == h.Count && (total == 0 || buckets[0] == bucketOf(h.Min) && buckets[len(buckets)-1] == bucketOf(h.Max))
}

// Percentile returns the least value that percent of the values do not exceed,
// or NaN if there are none. 0 gives the exact minimum, and 100 the maximum.
func (h *Histogram) Percentile(percent float64) float64 {
	// Rounding must not lift a whole rank, as in 99.9% of 41,000, to the next.
	const belowRounding = 1 - 1e-14
	rank := uint64(math.Ceil(percent * float64(h.Count) / 100 * belowRounding))
	switch {
	case h.Count == 0:
		return math.NaN()
	case rank >= h.Count:
		return h.Max
	case rank <= 1:
		return h.Min
	}
	var seen uint64
	for _, bucket := range slices.Sorted(maps.Keys(h.Buckets)) {
		seen += h.Buckets[bucket]
		if seen >= rank {
			return max(h.Min, min(valueOf(bucket), h.Max))
		}
	}
	return h.Max
}

// Mean returns the average, or NaN if there are no values.
func (h *Histogram) Mean() float64 {
	sum := 0.0
	for _, bucket := range slices.Sorted(maps.Keys(h.Buckets)) {
		sum += valueOf(bucket) * float64(h.Buckets[bucket])
	}
	return max(h.Min, min(sum/float64(h.Count), h.Max))
}

// AtMost counts the values up to a limit.
func (h *Histogram) AtMost(limit float64) (count uint64) {
	for bucket, n := range h.Buckets {
		if bucket <= bucketOf(limit) {
			count += n
		}
	}
	return count
}
