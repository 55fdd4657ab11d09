package physics

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
	"github.com/isaac-tools/isaac-sim/internal/core/sensors"
)

func checkParams(t *testing.T, model string, origin Origin, params []Param) {
	t.Helper()
	units := []string{"", "%", "kg", "m", "rad", "rad/s", "m/s^2", "N*m", "kg*m^2", "V", "A", "C", "ohm", "s", "Hz", "K"}
	var names []string
	for i, p := range params {
		if *p.Value < p.Min || *p.Value > p.Max || !slices.Contains(units, p.Unit) {
			t.Errorf("%s: %s is %v %s, with a range of %v to %v", model, p.Name, *p.Value, p.Unit, p.Min, p.Max)
		}
		if slices.ContainsFunc(params[:i], func(q Param) bool { return q.Name == p.Name || q.Value == p.Value }) {
			t.Errorf("%s: %s repeats a name or a field", model, p.Name)
		}
		names = append(names, p.Name)
	}
	for _, name := range origin.Published {
		if !slices.Contains(names, name) || origin.Source == "" {
			t.Errorf("%s: %s is marked as published, but has no parameter or no source", model, name)
		}
	}
}

func TestTheCatalogueIsConsistent(t *testing.T) {
	for kind := Inert; kind <= Stepper; kind++ {
		for _, name := range append(ActuatorModels(kind), "") {
			part := actuatorPart(kind, name, "part", NoWheel)
			checkParams(t, part.Model, part.Origin, part.Params())
		}
	}
	for _, kind := range append(sensors.Roles[SensorKind](), InertSensor) {
		for _, name := range append(SensorModels(kind), "") {
			part := sensorPart(kind, name, "part")
			checkParams(t, part.Model, part.Origin, part.Params())
		}
	}
	for _, name := range CellModels() {
		part, _ := CellModel(name)
		checkParams(t, name, part.Origin, part.Params())
	}
	spec := DefaultSpec()
	checkParams(t, "chassis", Origin{}, spec.Chassis.Params())
	checkParams(t, "charger", spec.Charger.Origin, spec.Charger.Params())
	checkParams(t, "gauge", spec.Gauge.Origin, spec.Gauge.Params())
	if _, ok := ActuatorModel(Servo, "n20-50"); ok {
		t.Error("a motor was accepted as a servo")
	}
}

// wildSpec has every kind of part, with its figures anywhere in their ranges and often at the ends.
func wildSpec(random *rand.Rand) *Spec {
	spec := DefaultSpec()
	for range 5 {
		kind, side := ActuatorKind(random.IntN(int(Stepper)+1)), Wheel(random.IntN(int(RightWheel)+1))
		spec.Actuators = append(spec.Actuators, actuatorPart(kind, "", "part", side))
	}
	for _, kind := range append(sensors.Roles[SensorKind](), InertSensor) {
		part := sensorPart(kind, "", "part")
		part.Follows = 0
		spec.Sensors = append(spec.Sensors, part)
	}

	params := slices.Concat(spec.Chassis.Params(), spec.Cell.Params(), spec.Charger.Params(), spec.Gauge.Params())
	for i := range spec.Actuators {
		params = append(params, spec.Actuators[i].Params()...)
	}
	for i := range spec.Sensors {
		params = append(params, spec.Sensors[i].Params()...)
	}
	for _, p := range params {
		choices := []float64{*p.Value, *p.Value, p.Min, p.Max, p.Min + (p.Max-p.Min)*math.Pow(random.Float64(), 4)}
		*p.Value = choices[random.IntN(len(choices))]
	}
	return &spec
}

func TestNoAcceptedFiguresBlowUp(t *testing.T) {
	commands := []float64{0, 1, -1, 0.3, 1e-3, 2e-3, 500, -9e4, 5e-324, math.Inf(1), math.NaN()}
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		spec := wildSpec(random)
		r := New(spec, DefaultWorld(), seeded.ForRobot(seed, 0))
		wild := func() float64 { return commands[random.IntN(len(commands))] }
		rarely := func() float64 {
			if random.IntN(5) > 0 {
				return 0
			}
			return wild()
		}
		for range 12 {
			for i := range spec.Actuators {
				r.Command(i, wild())
				r.SetActuatorFault(i, ActuatorFault{rarely() > 0, rarely() > 0, rarely() > 0, rarely(), rarely(), rarely()})
			}
			r.SetPowerFault(PowerFault{rarely(), rarely(), rarely(), rarely() > 0, false})
			r.SetAmbient(300 + rarely())
			r.SetTilt(wild(), wild())
			r.SetShaking(wild())
			r.SetLifted(rarely() > 0)
			r.SetPlugged(random.IntN(2) == 0)
			r.SetBatterySpeed([]float64{0, 1, 1, 1000, math.Inf(1)}[random.IntN(5)])
			run(r, 0.6)
			checkBounded(t, spec, r)
			if t.Failed() {
				t.Fatalf("with seed %d", seed)
			}
		}
	}
}

func checkBounded(t *testing.T, spec *Spec, r *Robot) {
	t.Helper()
	const huge = 1e9
	near(t, "x", r.Pose().X, 0, 1.8-spec.Chassis.Radius+1e-5)
	near(t, "y", r.Pose().Y, 0, 1.4-spec.Chassis.Radius+1e-5)
	near(t, "speed", r.Speed(), 0, 200)
	near(t, "yaw rate", r.YawRate(), 0, 1e5)
	near(t, "voltage", r.Cell().Voltage, overvoltage/2, overvoltage/2)
	near(t, "state of charge", r.Cell().SoC, 0.5, 0.5)
	for i := range spec.Actuators {
		near(t, "shaft speed", r.Actuator(i).Speed, 0, 1e6)
		near(t, "actuator current", r.Actuator(i).Current, 0, huge)
	}
	for i := range spec.Sensors {
		for _, value := range read(r, i) {
			near(t, "reading", value, 0, 1000*huge)
		}
	}
}
