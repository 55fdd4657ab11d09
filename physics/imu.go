package physics

import "math"

// fullScale is the count of a 16-bit axis at the end of its range.
const fullScale = 1 << 15

// imu is one unit of a six-axis sensor. Its errors are kept in counts.
type imu struct {
	spec        *SensorSpec
	mount       Vector // turns the chassis's axes into the sensor's
	axes        [6]imuAxis
	noise, walk randomSource
	filtered    motion  // the chassis's acceleration, through the sensor's filter
	response    float64 // share of a change that the filter passes in a step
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

func newIMU(spec *SensorSpec, tolerance, noise, walk randomSource, dt float64) *imu {
	m := &imu{spec: spec, mount: direction(-spec.Yaw), noise: noise, walk: walk}
	m.response = -math.Expm1(-4 * spec.IMU.Bandwidth * dt) // one pole has a noise bandwidth of 1/4τ
	for i := range m.axes {
		figures := spec.IMU.axisSpec(i)
		resolution := figures.Range / fullScale
		m.axes[i] = imuAxis{
			gain:       (1 + tolerance.within(spec.IMU.ScaleTolerance)) / resolution,
			bias:       (spec.IMU.Bias[i] + tolerance.within(figures.Offset)) / resolution,
			noise:      figures.NoiseDensity * math.Sqrt(spec.IMU.Bandwidth) / resolution,
			resolution: resolution,
		}
	}
	return m
}

// drift advances the random walk of the biases by a time in s.
func (m *imu) drift(elapsed float64) {
	for i := range m.axes {
		axis := &m.axes[i]
		axis.bias += m.walk.normal() * m.spec.IMU.axisSpec(i).BiasWalk * math.Sqrt(elapsed) / axis.resolution
	}
}

// filter spreads a bump over a few steps, so that a slower reader still sees it.
func (m *imu) filter(acceleration motion) {
	f := &m.filtered
	f.speed += (acceleration.speed - f.speed) * m.response
	f.sideways += (acceleration.sideways - f.sideways) * m.response
	f.yawRate += (acceleration.yawRate - f.yawRate) * m.response
}

// imuMotion sets out to the motion at an IMU's mount and in its axes, given the
// acceleration of the chassis.
func (r *Robot) imuMotion(m *imu, acceleration motion, out *[6]float64) {
	c, x, y := &r.chassis, m.spec.X, m.spec.Y
	inward := c.yawRate * c.yawRate
	*out = [6]float64{
		0: acceleration.speed - c.sideways*c.yawRate - acceleration.yawRate*y - inward*x,
		1: acceleration.sideways + c.speed*c.yawRate + acceleration.yawRate*x - inward*y,
		5: c.yawRate,
	}
	if r.handled == nil {
		out[2] = gravity
	} else {
		r.handled.addTo(r.now(), r.dt, out)
	}
	force, rate := Vector{out[0], out[1]}.rotated(m.mount), Vector{out[3], out[4]}.rotated(m.mount)
	out[0], out[1], out[3], out[4] = force.X, force.Y, rate.X, rate.Y
}

// measure turns the true motion into a reading.
func (m *imu) measure(out *[6]float64) {
	for i := range m.axes {
		axis := &m.axes[i]
		counts := m.noise.normal()*axis.noise + out[i]*axis.gain + axis.bias
		out[i] = math.RoundToEven(clamp(counts, -fullScale, fullScale-1)) * axis.resolution
	}
}

// IMUBias returns the mean error of an IMU that is level and at rest, which is
// what a calibration can find: its offsets as they have drifted, and on z the
// scale error of gravity. It is zero for other sensors.
func (r *Robot) IMUBias(sensor int) (bias [6]float64) {
	if m := r.sensors[sensor].imu; m != nil {
		for i, truth := range [6]float64{2: gravity} {
			axis := &m.axes[i]
			bias[i] = (truth*axis.gain+axis.bias)*axis.resolution - truth
		}
	}
	return bias
}
