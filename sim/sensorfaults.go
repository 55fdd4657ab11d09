package sim

import (
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim/faults"
)

// distort puts a reading through its sensor's faults, and reports whether it
// is still to be sent.
func (r *Robot) distort(sensor int, values *[protocol.MaxValues]float64) bool {
	for _, fault := range r.active {
		if fault.Class != faults.Sensor || fault.Index != sensor {
			continue
		}
		if fault.random == nil {
			fault.random = r.streams(fault.stream)
		}
		if fault.Has("rate") && fault.random.Float64() >= fault.Number("rate") {
			continue
		}
		fault.Hits++
		if fault.Kind == faults.Dropout {
			return false
		}
		if fault.stuck == nil {
			fault.stuck = new(*values)
		}
		for axis := range values {
			if fault.Axes&(1<<axis) != 0 {
				values[axis] = r.distorted(fault, axis, values[axis])
			}
		}
		if sensors.Of(r.config.Body.Sensors[sensor].Class).Bounded {
			values[0] = max(0, min(values[0], 1))
		}
	}
	return true
}

func (r *Robot) distorted(fault *Injection, axis int, value float64) float64 {
	switch fault.Kind {
	case faults.Noise:
		return value + fault.Number("sigma")*fault.random.NormFloat64()
	case faults.Drift:
		return value + fault.Number("by")*(r.now-fault.Began).Seconds()/fault.Number("per")
	case faults.Stuck:
		if fault.Has("value") {
			return fault.Number("value")
		}
		return fault.stuck[axis]
	}
	return value + fault.Number("by") // a bias or a spike
}
