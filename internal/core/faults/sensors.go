package faults

import (
	"strings"

	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
	"github.com/isaac-tools/isaac-sim/internal/core/units"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// sensorKinds are the faults of a sensor.
var sensorKinds = []*Kind{kindOf[noise](), kindOf[bias](), kindOf[drift](), kindOf[stuck](), kindOf[dropout](), kindOf[spike]()}

type noise struct {
	axes
	sigma float64
}

func (f *noise) define() Kind {
	return Kind{Name: "noise", On: Sensor, checkTarget: checkAnalogue, finish: f.readAxes, Doc: "Gaussian noise is added.", Params: []Param{
		axisParam, {Name: "sigma", field: &f.sigma, Unit: Change, Max: large, Default: Required, Doc: "its standard deviation"},
	}}
}

func (f *noise) Distort(s *Sample) bool {
	for _, axis := range f.axes {
		s.Values[axis] += f.sigma * s.Random.NormFloat64()
	}
	return true
}

type bias struct {
	axes
	by float64
}

func (f *bias) define() Kind {
	return Kind{Name: "bias", On: Sensor, checkTarget: checkAnalogue, finish: f.readAxes, Doc: "A constant is added.", Params: []Param{axisParam, amount(&f.by)}}
}

func (f *bias) Distort(s *Sample) bool { return f.add(s, f.by) }

type drift struct {
	axes
	by  float64
	per float64 // s
}

func (f *drift) define() Kind {
	return Kind{Name: "drift", On: Sensor, checkTarget: checkAnalogue, finish: f.readAxes, Doc: "An error grows steadily.", Params: []Param{
		axisParam, amount(&f.by), {Name: "per", field: &f.per, Unit: "s", Min: 1e-3, Max: large, Default: "1s", Doc: "the time in which it grows by that"},
	}}
}

func (f *drift) Distort(s *Sample) bool { return f.add(s, f.by*s.Age.Seconds()/f.per) }

type stuck struct {
	axes
	value *float64
}

func (f *stuck) define() Kind {
	return Kind{Name: "stuck", On: Sensor, checkTarget: checkSensor, finish: f.readAxes, Doc: "The reading stops changing.", Params: []Param{
		axisParam, {Name: "value", field: &f.value, Unit: Reading, Min: -large, Max: large, Doc: "by default, the first reading under the fault"},
	}}
}

func (f *stuck) Distort(s *Sample) bool {
	for _, axis := range f.axes {
		if s.Values[axis] = s.First[axis]; f.value != nil {
			s.Values[axis] = *f.value
		}
	}
	return true
}

type dropout struct{ rate float64 }

func (f *dropout) define() Kind {
	return Kind{Name: "dropout", On: Sensor, checkTarget: checkSensor, Doc: "Readings are left out of SENSE.", Params: []Param{
		{Name: "rate", field: &f.rate, Unit: "%", Max: 1, Default: "100%", Doc: "the share of them"},
	}}
}

func (f *dropout) Distort(s *Sample) bool {
	s.Dropped = s.Random.Float64() < f.rate
	return s.Dropped
}

type spike struct {
	axes
	by, rate float64
}

func (f *spike) define() Kind {
	return Kind{Name: "spike", On: Sensor, checkTarget: checkSensor, finish: f.readAxes, Doc: "Single readings jump.", Params: []Param{
		axisParam, amount(&f.by), {Name: "rate", field: &f.rate, Unit: "%", Max: 1, Default: "5%", Doc: "the share of them"},
	}}
}

func (f *spike) Distort(s *Sample) bool { return s.Random.Float64() < f.rate && f.add(s, f.by) }

func amount(field *float64) Param {
	return Param{Name: "by", field: field, Unit: Change, Min: -large, Max: large, Default: Required, Doc: "the amount"}
}

// axes lists the indices of the values that a fault changes in a reading.
type axes []int

// axisParam must come before a setting in the sensor's unit, which depends on it.
var axisParam = Param{
	Name: "axis", Unit: Choice, Doc: "for a motion sensor",
	Choices: []string{"accel", "gyro", "accel_x", "accel_y", "accel_z", "gyro_x", "gyro_y", "gyro_z"},
}

func (a *axes) readAxes(r *reader) {
	if sensors.Of(r.Body.Sensors[r.Index].Class).Shape != sensors.Inertial {
		*a = axes{0}
		if axis := r.node.Get("axis"); axis != nil {
			axis.Errorf("%s has no axes; remove \"axis\"", r.On)
		}
		return
	}
	for i, name := range protocol.MotionAxes {
		if strings.HasPrefix(name, r.choices["axis"]) {
			*a = append(*a, i)
		}
	}
}

// add adds an amount on each axis, and returns true, for Distort to report.
func (a *axes) add(s *Sample, amount float64) bool {
	for _, axis := range *a {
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
