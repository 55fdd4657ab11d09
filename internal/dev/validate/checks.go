package main

import (
	"math"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/seeded"
	"github.com/isaac-tools/isaac-sim/physics"
)

// Units in which datasheets give their figures.
const (
	gravity = 9.80665
	degree  = math.Pi / 180
	rpm     = math.Pi / 30
	kgmm    = gravity / 1000
)

// check compares one figure of the model with a reference.
type check struct {
	part, figure, unit string
	reference, model   float64
	limit              float64 // as a share of the reference
}

func (c check) relativeError() float64 { return c.model/c.reference - 1 }

// motorSheet holds a gearmotor's published figures at ratedVolts, in rpm, A, kg·mm and W.
type motorSheet struct {
	model, part                       string
	freeRPM, freeAmps                 float64
	bestTorque, bestRPM, bestAmps     float64
	bestWatts                         float64
	stallTorque, stallAmps, peakWatts float64
}

const ratedVolts = 6

var motorSheets = []motorSheet{
	{"n20-50", "Pololu 3073", 650, 0.15, 1.6, 490, 0.42, 0.80, 7.4, 1.5, 1.2},
	{"n20-100", "Pololu 992", 130, 0.02, 1.7, 100, 0.10, 0.17, 7.4, 0.36, 0.25},
}

// underLoad returns the steady rpm and current of a running motor that is braked by a torque in kg·mm.
func (s motorSheet) underLoad(torque float64, step time.Duration) (speed, amps float64) {
	spec, _ := physics.ActuatorModel(physics.DCMotor, s.model)
	spin := spec.Motor.Rig(step.Seconds())
	spin(ratedVolts, 0, 1)
	state := spin(ratedVolts, torque*kgmm, 1)
	return state.Speed / rpm, state.Current
}

func motorChecks(step time.Duration) []check {
	const (
		limit     = 0.05
		increment = 0.02 // kg·mm
	)
	var checks []check
	for _, s := range motorSheets {
		freeRPM, freeAmps := s.underLoad(0, step)
		bestRPM, bestAmps := s.underLoad(s.bestTorque, step)
		var stallTorque, stallAmps, peakWatts float64
		for speed := freeRPM; speed > 1e-6; {
			stallTorque += increment
			speed, stallAmps = s.underLoad(stallTorque, step)
			peakWatts = max(peakWatts, speed*rpm*stallTorque*kgmm)
		}
		checks = append(checks,
			check{s.part, "no-load speed", "rpm", s.freeRPM, freeRPM, limit},
			check{s.part, "no-load current", "A", s.freeAmps, freeAmps, limit},
			check{s.part, "speed at best efficiency", "rpm", s.bestRPM, bestRPM, limit},
			check{s.part, "current at best efficiency", "A", s.bestAmps, bestAmps, limit},
			check{s.part, "power at best efficiency", "W", s.bestWatts, bestRPM * rpm * s.bestTorque * kgmm, limit},
			check{s.part, "peak power", "W", s.peakWatts, peakWatts, limit},
			check{s.part, "stall torque", "kg·mm", s.stallTorque, stallTorque, limit},
			check{s.part, "stall current", "A", s.stallAmps, stallAmps, limit},
		)
	}
	return checks
}

func robotOf(spec *physics.Spec, step time.Duration) *physics.Robot {
	spec.Step = step
	return physics.New(spec, &physics.World{}, seeded.ForRobot(1, 0))
}

// chargeChecks repeats Kollmeyer's charge, at 1C to 4.2 V and then down to 50 mA,
// with a robot's own charger.
func chargeChecks(step time.Duration) []check {
	const limit = 0.2
	spec := physics.DefaultSpec()
	spec.Cell = catalogueCell(cylinder)
	spec.Cell.SoC = 0.048
	spec.Charger.Current, spec.Charger.InputLimit, spec.Charger.Termination = 2.9, 5, 0.05/2.9
	r := robotOf(&spec, step)
	r.SetPlugged(true)
	var constantCurrent, whole float64
	for r.Charger().Charging {
		r.Step()
		whole += step.Seconds()
		if r.Cell().Current <= -spec.Charger.Current {
			constantCurrent = whole
		}
	}
	return []check{
		{cylinder, "time at constant current", "s", 2910, constantCurrent, limit},
		{cylinder, "time to the cut-off", "s", 6050, whole, limit},
		{cylinder, "charge taken", "Ah", 2.784, r.ChargeIn() / 3600, limit},
	}
}

// imuChecks measures the noise of each IMU at rest, against its published
// density times the root of the bandwidth. The ranges are narrow, as on a
// datasheet's bench, so that rounding to 16 bits plays no part.
func imuChecks(step time.Duration) []check {
	const (
		limit     = 0.1
		bandwidth = 100
		samples   = 10_000
	)
	var checks []check
	for _, sheet := range []struct {
		model       string
		accel, gyro float64 // mg and °/s, in 1 Hz
	}{{"bmi270", 0.160, 0.007}, {"icm-42688", 0.065, 0.0028}} {
		imu, _ := physics.SensorModel(physics.IMU, sheet.model)
		imu.IMU.Bandwidth, imu.IMU.Accel.Range, imu.IMU.Gyro.Range = bandwidth, 2*gravity, 250*degree
		spec := physics.DefaultSpec()
		spec.Sensors = []physics.SensorSpec{imu}
		r := robotOf(&spec, step)
		var accel, gyro float64
		for range samples {
			var out [6]float64
			r.Step()
			r.Sample(0, &out)
			bias := r.IMUBias(0)
			accel, gyro = math.Hypot(accel, out[0]-bias[0]), math.Hypot(gyro, out[5]-bias[5])
		}
		root := math.Sqrt(bandwidth)
		checks = append(checks,
			check{sheet.model, "accelerometer noise", "mg", sheet.accel * root, accel / math.Sqrt(samples) / gravity * 1000, limit},
			check{sheet.model, "gyroscope noise", "°/s", sheet.gyro * root, gyro / math.Sqrt(samples) / degree, limit},
		)
	}
	return checks
}
