package physics

import "math"

// sensor is one entry of Spec.Sensors.
type sensor struct {
	spec    *SensorSpec
	imu     *imu
	noise   chance
	aim     Vector  // Distance: the ray, in the chassis's axes
	bias    float64 // of this unit: a share of the distance, or an analogue offset
	pressed bool
}

func newSensor(spec *SensorSpec, draw chances) sensor {
	s := sensor{spec: spec}
	source := "sensor." + spec.Name
	switch spec.Kind {
	case IMU:
		s.imu = newIMU(spec, draw(source+".tolerance"), draw(source+".noise"), draw(source+".walk"))
	case Distance:
		s.noise = draw(source + ".noise")
		s.bias = draw(source + ".tolerance").within(spec.Distance.ScaleTolerance)
		s.aim = direction(spec.Yaw)
	case Line, Light, Temperature, BatteryCurrent, BatteryTemperature:
		s.noise = draw(source + ".noise")
		s.bias = draw(source + ".tolerance").within(spec.Analogue.Offset)
	}
	return s
}

// Truth gives what a perfect sensor would read now, as Sample lays it out. It
// keeps a range finder's limits, but has no error, resolution or delay, and
// draws no random numbers.
func (r *Robot) Truth(sensor int, out *[6]float64) bool {
	s := &r.sensors[sensor]
	switch s.spec.Kind {
	case IMU:
		s.imu.feel(&r.chassis, r.stepRate, out)
	case Distance:
		out[0] = s.spec.Distance.limit(r.rangeOf(s))
	case Line:
		out[0] = r.world.Floor
	case Light:
		out[0] = r.world.Light
	case Touch, Button:
		out[0] = 0
		if r.Pressed(sensor) {
			out[0] = 1
		}
	case Temperature:
		out[0] = r.cell.ambient
	case Encoder:
		out[0] = r.encoderTicks(s.spec, (*actuator).angle)
	case BatteryVoltage:
		out[0] = r.cell.Voltage
	case BatterySoC:
		out[0] = r.cell.SoC
	case BatteryCurrent:
		out[0] = r.cell.Current
	case BatteryTemperature:
		out[0] = r.cell.Temperature
	default:
		return false
	}
	return true
}

// Sample takes a reading, with the sensor's errors and fresh noise. An IMU
// fills out, and the other kinds set only out[0]; SensorKind gives the units.
// It reports false for InertSensor and ChargerState, which have no reading.
func (r *Robot) Sample(sensor int, out *[6]float64) bool {
	s := &r.sensors[sensor]
	if s.spec.Kind == Distance {
		out[0] = s.readDistance(r.rangeOf(s))
		return true
	}
	if !r.Truth(sensor, out) {
		return false
	}
	switch s.spec.Kind {
	case IMU:
		s.imu.measure(out)
	case Line, Light:
		out[0] = clamp(s.readAnalogue(out[0]), 0, 1)
	case Temperature, BatteryCurrent, BatteryTemperature:
		out[0] = s.readAnalogue(out[0])
	case Encoder:
		out[0] = r.encoderTicks(s.spec, (*actuator).countedAngle)
	case BatteryVoltage:
		out[0] = r.gauge.readVoltage()
	case BatterySoC:
		out[0] = r.gauge.readSoC()
	}
	return true
}

// SetPressed presses or releases a Button or a Touch sensor.
func (r *Robot) SetPressed(sensor int, pressed bool) {
	r.sensors[sensor].pressed = pressed
}

// Pressed reports whether a Button or a Touch sensor is pressed.
func (r *Robot) Pressed(sensor int) bool { return r.sensors[sensor].pressed }

// rangeOf returns the true distance along a range finder's ray.
func (r *Robot) rangeOf(s *sensor) float64 {
	c := &r.chassis
	origin := c.position.plus(Vector{s.spec.X, s.spec.Y}.rotated(c.facing))
	return r.world.cast(origin, s.aim.rotated(c.facing))
}

// limit returns the reading of a faultless unit at a distance.
func (s *DistanceSpec) limit(distance float64) float64 {
	if distance > s.MaxRange {
		return s.NoTarget
	}
	return max(distance, s.MinRange)
}

func (s *sensor) readDistance(distance float64) float64 {
	spec := &s.spec.Distance
	if distance > spec.MaxRange {
		return spec.NoTarget
	}
	distance += distance*s.bias + s.noise.normal()*(spec.Noise+spec.RelativeNoise*distance)
	return max(quantise(distance, spec.Resolution), spec.MinRange)
}

func (s *sensor) readAnalogue(truth float64) float64 {
	spec := &s.spec.Analogue
	return quantise(truth+s.bias+s.noise.normal()*spec.Noise, spec.Resolution)
}

func (r *Robot) encoderTicks(spec *SensorSpec, angle func(*actuator) float64) float64 {
	if spec.Follows == NoActuator {
		return 0
	}
	return math.RoundToEven(angle(&r.actuators[spec.Follows]) / turn * spec.TicksPerRev)
}
