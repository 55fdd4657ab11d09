package physics

import "math"

// fullScale is the count of a 16-bit axis at the end of its range.
const fullScale = 1 << 15

// imu is one unit of a six-axis sensor. Its errors are kept in counts.
type imu struct {
	spec        *SensorSpec
	mount       Vector // turns the chassis's axes into the sensor's
	axes        [6]imuAxis
	noise, walk chance
}

type imuAxis struct {
	gain       float64 // counts per unit, with this unit's scale error
	bias       float64
	noise      float64 // RMS
	resolution float64 // units per count
}

// axisSpec returns the figures of an axis: three of acceleration, then three of turn rate.
func (s *IMUSpec) axisSpec(axis int) *InertialSpec {
	if axis < 3 {
		return &s.Accel
	}
	return &s.Gyro
}

func newIMU(spec *SensorSpec, tolerance, noise, walk chance) *imu {
	m := &imu{spec: spec, mount: direction(-spec.Yaw), noise: noise, walk: walk}
	for i := range m.axes {
		figures := spec.IMU.axisSpec(i)
		resolution := figures.Range / fullScale
		m.axes[i] = imuAxis{
			gain:       (1 + tolerance.within(spec.IMU.ScaleTolerance)) / resolution,
			bias:       tolerance.within(figures.Offset) / resolution,
			noise:      figures.NoiseDensity * math.Sqrt(spec.IMU.Bandwidth) / resolution,
			resolution: resolution,
		}
	}
	return m
}

// drift walks the biases on by a time in s.
func (m *imu) drift(elapsed float64) {
	for i := range m.axes {
		axis := &m.axes[i]
		axis.bias += m.walk.normal() * m.spec.IMU.axisSpec(i).BiasWalk * math.Sqrt(elapsed) / axis.resolution
	}
}

// feel gives the last step's motion at the sensor's mount.
func (m *imu) feel(c *chassis, stepRate float64, out *[6]float64) {
	x, y := m.spec.X, m.spec.Y
	yawAccel := (c.yawRate - c.lastYawRate) * stepRate
	inward := c.yawRate * c.yawRate
	accel := Vector{
		(c.speed-c.lastSpeed)*stepRate - yawAccel*y - inward*x,
		c.speed*c.yawRate + yawAccel*x - inward*y,
	}.rotated(m.mount)

	*out = [6]float64{accel.X, accel.Y, gravity, 0, 0, c.yawRate}
}

// measure turns the true motion into a reading.
func (m *imu) measure(out *[6]float64) {
	for i := range m.axes {
		axis := &m.axes[i]
		counts := m.noise.normal()*axis.noise + out[i]*axis.gain + axis.bias
		out[i] = math.RoundToEven(clamp(counts, -fullScale, fullScale-1)) * axis.resolution
	}
}
