package sim

import (
	"github.com/isaac-tools/isaac-sim/internal/core/faults"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// distort puts a reading through its sensor's faults, and reports whether it
// is still to be sent.
func (r *Robot) distort(sensor int, values *[protocol.MaxValues]float64) bool {
	for _, injection := range r.active {
		if injection.fault.Class != faults.Sensor || injection.fault.Index != sensor {
			continue
		}
		if injection.sample == nil {
			injection.sample = &faults.Sample{First: *values, Random: r.streams(injection.stream)}
		}
		sample := injection.sample
		sample.Values, sample.Dropped, sample.Age = *values, false, r.now-injection.Began
		if !injection.fault.Distort(sample) {
			continue
		}
		injection.Hits++
		if sample.Dropped {
			return false
		}
		*values = sample.Values
		if sensors.Of(r.config.Body.Sensors[sensor].Class).Bounded {
			values[0] = max(0, min(values[0], 1))
		}
	}
	return true
}
