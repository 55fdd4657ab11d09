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

// Sample takes a reading, with the sensor's errors and fresh noise. An IMU
// fills out, and the other kinds set only out[0]; SensorKind gives the units.
// It reports false for InertSensor and ChargerState, which have no reading.
func (r *Robot) Sample(sensor int, out *[6]float64) bool {
	s := &r.sensors[sensor]
	switch s.spec.Kind {
	case IMU:
		s.imu.sample(&r.chassis, r.stepRate, out)
	case Distance:
		out[0] = s.readDistance(&r.chassis, r.world)
	case Line:
		out[0] = clamp(s.readAnalogue(r.world.Floor), 0, 1)
	case Light:
		out[0] = clamp(s.readAnalogue(r.world.Light), 0, 1)
	case Touch, Button:
		out[0] = 0
		if s.pressed {
			out[0] = 1
		}
	case Temperature:
		out[0] = s.readAnalogue(r.cell.spec.Ambient)
	case Encoder:
		out[0] = r.readEncoder(s.spec)
	case BatteryVoltage:
		out[0] = r.gauge.readVoltage()
	case BatterySoC:
		out[0] = r.gauge.readSoC()
	case BatteryCurrent:
		out[0] = s.readAnalogue(r.cell.Current)
	case BatteryTemperature:
		out[0] = s.readAnalogue(r.cell.Temperature)
	default:
		return false
	}
	return true
}

// SetPressed presses or releases a Button or a Touch sensor.
func (r *Robot) SetPressed(sensor int, pressed bool) {
	r.sensors[sensor].pressed = pressed
}

func (s *sensor) readDistance(c *chassis, world *World) float64 {
	spec := &s.spec.Distance
	origin := c.position.plus(Vector{s.spec.X, s.spec.Y}.rotated(c.facing))
	distance := world.cast(origin, s.aim.rotated(c.facing))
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

func (r *Robot) readEncoder(spec *SensorSpec) float64 {
	if spec.Follows == NoActuator {
		return 0
	}
	return math.RoundToEven(r.Actuator(spec.Follows).Angle / turn * spec.TicksPerRev)
}
