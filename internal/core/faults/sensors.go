package faults

import (
	"math"
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// sensorKinds are the faults of a sensor.
var sensorKinds = []*Kind{
	{Name: "noise", On: Sensor, checkTarget: checkAnalogue, Doc: "Gaussian noise is added.", define: func(e *Effect) {
		axes := axisParam(e)
		sigma := param[float64](e, Param{Name: "sigma", Unit: Change, Max: large, Default: Required, Doc: "its standard deviation"})
		e.Distort = func(s *Sample) bool {
			for _, axis := range *axes {
				s.Values[axis] += *sigma * s.Random.NormFloat64()
			}
			return true
		}
	}},
	{Name: "bias", On: Sensor, checkTarget: checkAnalogue, Doc: "A constant is added.", define: func(e *Effect) {
		axes := axisParam(e)
		by := param[float64](e, amountParam)
		e.Distort = func(s *Sample) bool { return s.add(*axes, *by) }
	}},
	{Name: "drift", On: Sensor, checkTarget: checkAnalogue, Doc: "An error grows steadily.", define: func(e *Effect) {
		axes := axisParam(e)
		by := param[float64](e, amountParam)
		per := param[float64](e, Param{Name: "per", Unit: "s", Min: 1e-3, Max: large, Default: "1s", Doc: "the time in which it grows by that"})
		e.Distort = func(s *Sample) bool { return s.add(*axes, *by*s.Age.Seconds() / *per) }
	}},
	{Name: "stuck", On: Sensor, checkTarget: checkSensor, Doc: "The reading stops changing.", define: func(e *Effect) {
		axes := axisParam(e)
		value := param[float64](e, Param{Name: "value", Unit: Reading, Min: -large, Max: large, Doc: "by default, the first reading under the fault"})
		*value = math.NaN() // unless it is given
		e.Distort = func(s *Sample) bool {
			for _, axis := range *axes {
				if s.Values[axis] = *value; math.IsNaN(*value) {
					s.Values[axis] = s.First[axis]
				}
			}
			return true
		}
	}},
	{Name: "dropout", On: Sensor, checkTarget: checkSensor, Doc: "Readings are left out of SENSE.", define: func(e *Effect) {
		rate := param[float64](e, Param{Name: "rate", Unit: "%", Max: 1, Default: "100%", Doc: "the share of them"})
		e.Distort = func(s *Sample) bool {
			s.Dropped = s.Random.Float64() < *rate
			return s.Dropped
		}
	}},
	{Name: "spike", On: Sensor, checkTarget: checkSensor, Doc: "Single readings jump.", define: func(e *Effect) {
		axes := axisParam(e)
		by := param[float64](e, amountParam)
		rate := param[float64](e, Param{Name: "rate", Unit: "%", Max: 1, Default: "5%", Doc: "the share of them"})
		e.Distort = func(s *Sample) bool { return s.Random.Float64() < *rate && s.add(*axes, *by) }
	}},
}

var amountParam = Param{Name: "by", Unit: Change, Min: -large, Max: large, Default: Required, Doc: "the amount"}

// axisParam declares the setting axis, whose value is the indexes in a reading that
// the fault changes. It must come before a setting in the sensor's unit, which depends on it.
func axisParam(e *Effect) *[]int {
	e.params = append(e.params, Param{
		Name: "axis", Unit: Choice, Doc: "for a motion sensor",
		Choices: []string{"accel", "gyro", "accel_x", "accel_y", "accel_z", "gyro_x", "gyro_y", "gyro_z"},
	})
	axes := new([]int)
	e.finish = func(r *reader) { *axes = r.readAxes() }
	return axes
}

func (r *reader) readAxes() (axes []int) {
	if sensors.Of(r.Body.Sensors[r.Index].Class).Shape != sensors.Inertial {
		if axis := r.node.Get("axis"); axis != nil {
			axis.Errorf("%s has no axes; remove \"axis\"", r.On)
		}
		return []int{0}
	}
	for i, name := range protocol.MotionAxes {
		if strings.HasPrefix(name, r.choices["axis"]) {
			axes = append(axes, i)
		}
	}
	return axes
}

// add adds an amount on each axis, and returns true, for Distort to report.
func (s *Sample) add(axes []int, amount float64) bool {
	for _, axis := range axes {
		s.Values[axis] += amount
	}
	return true
}

// readInSensorUnit reads a setting whose Unit is Reading or Change.
func (r *reader) readInSensorUnit(node *yamlfile.Node, param Param) float64 {
	unit, ok := sensors.Of(r.Body.Sensors[r.Index].Class).UnitOf(r.choices["axis"])
	if !ok {
		node.Errorf("say which axis of %s this is for, like \"axis: gyro_z\" or \"axis: accel\"", r.On)
		return 0
	}
	value := node.Quantity(unit, param.Min, param.Max)
	if param.Unit == Change && unit == "K" && !strings.HasSuffix(strings.ToUpper(node.Text), "K") {
		value -= units.ZeroCelsius
	}
	return value
}

// checkSensor refuses a sensor that has no readings to change.
func checkSensor(r *reader) bool {
	class := r.Body.Sensors[r.Index].Class
	if _, reported := r.Profile.SenseRoles[string(class)]; !reported {
		return r.refuse("%s sends no readings, so a fault on it would do nothing", r.On)
	}
	return sensors.Of(class).Shape != sensors.Bits ||
		r.refuse("%s is the charger's own pins; use {on: cell, do: charger_fault}, or unplug it", r.On)
}

// checkAnalogue is checkSensor, but it also refuses a switch.
func checkAnalogue(r *reader) bool {
	return checkSensor(r) && (sensors.Of(r.Body.Sensors[r.Index].Class).Shape != sensors.Switch ||
		r.refuse("%s reads on or off, so %s does not fit it; use stuck, dropout or spike", r.On, r.Kind.Name))
}
