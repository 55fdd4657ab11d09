package scenario

import (
	"math"
	"slices"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
)

const hostPrefix = "host."

// HostValue is something that the host has seen on the wire.
type HostValue struct {
	Name, Form, Doc string // as in [sim.Value]
	Unit            sim.Unit
	get             func(*host.Seen) (float64, bool)
}

// HostValues lists what the host can see of a robot.
func HostValues(config sim.Config) []HostValue { return newBodyScope(nil, config).hostValues() }

func (scope *bodyScope) hostValues() (values []HostValue) {
	add := func(name, form, doc string, unit sim.Unit, get func(*host.Seen) (float64, bool)) {
		values = append(values, HostValue{hostPrefix + name, hostPrefix + form, doc, unit, get})
	}
	add("frames", "frames", "Frames that reached the host and could be read.", sim.Plain,
		func(s *host.Seen) (float64, bool) { return float64(s.Frames), true })
	add("unreadable", "unreadable", "Those with a bad CRC, an unknown type or too short a payload.", sim.Plain,
		func(s *host.Seen) (float64, bool) { return float64(s.Unreadable), true })
	for i, part := range scope.Body.Actuators {
		if part.Encoder {
			add(part.Key+".ticks", "ACTUATOR.ticks", "Its count in the latest ENC.", sim.Plain, func(s *host.Seen) (float64, bool) {
				ticks, known := s.Ticks(i)
				return float64(ticks), known
			})
			add(part.Key+".t_ms", "ACTUATOR.t_ms", "The board's time in that ENC.", sim.Milliseconds,
				func(s *host.Seen) (float64, bool) { return s.TicksTime(i) })
		}
	}
	for i, part := range scope.Body.Sensors {
		add(part.Key+".t_ms", "SENSOR.t_ms", "The board's time in the latest SENSE that held it.", sim.Milliseconds,
			func(s *host.Seen) (float64, bool) { return s.ReadingTime(i) })
		suffixes, form, doc := []string{"value"}, "SENSOR.", "Its latest reading in SENSE, in the unit of `SENSOR.value`; for a button 0 or 1, and for a charger its bits."
		if sensors.Of(part.Class).Shape == sensors.Inertial {
			suffixes, form, doc = protocol.MotionAxes, "IMU.", "Its latest reading in SENSE."
		}
		for axis, suffix := range suffixes {
			name := part.Key + "." + suffix
			unit, scale, offset := scope.wireScale(name, part.Class)
			add(name, form+suffix, doc, unit, func(s *host.Seen) (float64, bool) {
				reading, known := s.Reading(i)
				return (reading.Values[axis] - offset) / scale, known
			})
		}
	}
	return values
}

// wireScale says how the true value of a sensor, by its name, appears in SENSE:
// as value × scale + offset. Undoing that lets the two be compared under any profile.
func (scope *bodyScope) wireScale(name string, class bodies.SensorClass) (unit sim.Unit, scale, offset float64) {
	truth, role := scope.values[name], scope.Profile.SenseRoles[string(class)]
	if truth == nil || role.Scale == 0 {
		return sim.Plain, 1, 0
	}
	return truth.Unit, role.Scale, sensors.Of(class).ZeroOnWire(role.Scale, role.Offset)
}

// seen reads a value from the host of the first link that is up and has it.
func (p *probe) seen(get func(*host.Seen) (float64, bool)) float64 {
	latest := math.NaN()
	for link, h := range slices.Backward(p.hosts) {
		if number, known := get(&h.Seen); known && (p.robot.IsUp(link) || math.IsNaN(latest)) {
			latest = number
		}
	}
	return latest
}
