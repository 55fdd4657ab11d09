package physics

import (
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
)

// The parts of isaacSpec.
const (
	leftMotor, rightMotor, neck = 0, 1, 2
	imuPart, front              = 0, 1
)

func actuatorPart(kind ActuatorKind, model, name string, side Wheel) ActuatorSpec {
	part, ok := ActuatorModel(kind, model)
	if !ok {
		panic("no actuator model " + model)
	}
	part.Name, part.Wheel = name, side
	return part
}

func sensorPart(kind SensorKind, model, name string) SensorSpec {
	part, ok := SensorModel(kind, model)
	if !ok {
		panic("no sensor model " + model)
	}
	part.Name = name
	return part
}

func isaacSpec() *Spec {
	spec := DefaultSpec()
	spec.Actuators = []ActuatorSpec{
		actuatorPart(DCMotor, "", "left", LeftWheel),
		actuatorPart(DCMotor, "", "right", RightWheel),
		actuatorPart(Servo, "", "neck", NoWheel),
	}
	spec.Sensors = []SensorSpec{sensorPart(IMU, "", "imu"), sensorPart(Distance, "", "front")}
	return &spec
}

func idealIsaac() *Spec {
	spec := isaacSpec()
	spec.Ideal = true
	return spec
}

func inRoom(spec *Spec) *Robot { return New(spec, DefaultWorld(), seeded.ForRobot(1, 0)) }
func inOpen(spec *Spec) *Robot { return New(spec, &World{}, seeded.ForRobot(1, 0)) }

func drive(r *Robot, left, right float64) {
	r.Command(leftMotor, left)
	r.Command(rightMotor, right)
}

func run(r *Robot, seconds float64) {
	for range int(math.Round(seconds / r.dt)) {
		r.Step()
	}
}

func read(r *Robot, sensor int) (out [6]float64) {
	r.Sample(sensor, &out)
	return out
}

func near(t *testing.T, what string, got, want, margin float64) {
	t.Helper()
	if !(math.Abs(got-want) <= margin) {
		t.Errorf("%s = %.6g, want %.6g ± %.2g", what, got, want, margin)
	}
}

func nearShare(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	near(t, what, got, want, math.Abs(want)*share)
}

// tick is the physics of one 20 ms tick of the isaac body. It leaves in out the
// distance, both encoder counts and the gyro's three axes.
func tick(r *Robot, out *[6]float64) {
	r.Step()
	r.Step()
	r.Sample(imuPart, out)
	r.Sample(front, out)
	out[1], out[2] = float64(r.Ticks(leftMotor)), float64(r.Ticks(rightMotor))
}

func trace(spec *Spec, seed uint64) (readings [200][6]float64) {
	r := New(spec, DefaultWorld(), seeded.ForRobot(seed, 0))
	drive(r, 0.5, 0.8)
	for i := range readings {
		tick(r, &readings[i])
		for extra := front + 1; extra < len(spec.Sensors); extra++ {
			read(r, extra)
		}
	}
	return readings
}

func TestTheSeedDecidesEveryReading(t *testing.T) {
	first := trace(isaacSpec(), 1)
	if first != trace(isaacSpec(), 1) {
		t.Error("one seed gave two traces")
	}
	if first == trace(isaacSpec(), 2) {
		t.Error("two seeds gave one trace")
	}
	if trace(idealIsaac(), 1) != trace(idealIsaac(), 2) {
		t.Error("an ideal robot depends on the seed")
	}
}

func TestAnotherSensorChangesNoOtherStream(t *testing.T) {
	spec := isaacSpec()
	spec.Sensors = append(spec.Sensors, sensorPart(IMU, "", "spare"))
	if trace(spec, 1) != trace(isaacSpec(), 1) {
		t.Error("a second IMU changed the other readings")
	}
}

func TestHalvingTheStepChangesLittle(t *testing.T) {
	var robots [2]*Robot
	for i, step := range []time.Duration{DefaultStep, DefaultStep / 2} {
		spec := isaacSpec()
		spec.Step = step
		robots[i] = inOpen(spec)
		drive(robots[i], 0.5, 0.7)
		run(robots[i], 3)
	}
	whole, half := robots[0], robots[1]
	near(t, "x", half.Pose().X, whole.Pose().X, 0.005)
	near(t, "y", half.Pose().Y, whole.Pose().Y, 0.005)
	near(t, "heading", half.Pose().Heading, whole.Pose().Heading, 0.01)
	nearShare(t, "charge used", defaultSoC-half.Cell().SoC, defaultSoC-whole.Cell().SoC, 0.01)
}

func TestRunningAllocatesNothing(t *testing.T) {
	r := inRoom(isaacSpec())
	var out [6]float64
	allocations := testing.AllocsPerRun(1, func() {
		for i := range 1000 {
			r.SetPlugged(i > 500)
			drive(r, 1, 1-float64(i%2)/100) // into the wall
			r.Command(neck, 1e-3+float64(i)*1e-6)
			tick(r, &out)
		}
	})
	if allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}

func TestARobotIsSmall(t *testing.T) {
	spec, world := isaacSpec(), DefaultWorld()
	for _, kind := range []SensorKind{Button, Button, Button, BatteryVoltage, BatterySoC, BatteryCurrent, BatteryTemperature, ChargerState} {
		spec.Sensors = append(spec.Sensors, sensorPart(kind, "", "other"))
	}
	robots := make([]*Robot, 1000)
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for i := range robots {
		robots[i] = New(spec, world, seeded.ForRobot(1, i))
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	size := (int(after.HeapAlloc) - int(before.HeapAlloc)) / len(robots)
	runtime.KeepAlive(robots)
	t.Logf("%d bytes a robot", size)
	if size > 3000 {
		t.Error("over 3,000 bytes")
	}
}

func BenchmarkTick(b *testing.B) {
	r := inRoom(isaacSpec())
	drive(r, 0.5, 0.8)
	r.Command(neck, 1.7e-3)
	var out [6]float64
	for i := 0; b.Loop(); i++ {
		if i%100_000 == 0 {
			r.SetSoC(defaultSoC) // or the cell would run flat
		}
		tick(r, &out)
	}
	if r.Speed() < 0.1 {
		b.Fatal("the robot stopped driving")
	}
}
