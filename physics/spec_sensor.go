package physics

// NoActuator is the Follows of an encoder that nothing turns.
const NoActuator = -1

// SensorSpec describes one sensor. The figures of BatteryVoltage and BatterySoC
// are in Spec.Gauge, and those of ChargerState in Spec.Charger.
type SensorSpec struct {
	Name      string // unique among the sensors; names the part's random streams
	Kind      SensorKind
	Model     string
	Origin    Origin
	X, Y, Yaw float64 // the mount, from the middle of the axle

	IMU         IMUSpec
	Distance    DistanceSpec
	Analogue    AnalogueSpec // Line, Light, Temperature, BatteryCurrent and BatteryTemperature
	Spot        float64      // Line
	Directivity float64      // Light
	Arc         float64      // Touch
	Follows     int          // Encoder: the index of the actuator that turns it, or NoActuator
	TicksPerRev float64      // Encoder
}

// Params lists the adjustable figures of the sensor's kind.
func (s *SensorSpec) Params() []Param {
	if params := s.Kind.physics().params; params != nil {
		return params(s)
	}
	return nil
}

func (s *SensorSpec) positionParams() []Param {
	return []Param{
		{"x", "m", -2, 2, &s.X, "distance ahead of the axle"},
		{"y", "m", -2, 2, &s.Y, "distance left of the centre line"},
	}
}

func (s *SensorSpec) mountParams() []Param {
	return append(s.positionParams(), Param{"yaw", "rad", -turn, turn, &s.Yaw, "direction faced, anticlockwise from straight ahead"})
}

// IMUSpec is a 16-bit accelerometer and gyroscope.
type IMUSpec struct {
	Accel, Gyro    InertialSpec
	Bias           [6]float64 // of every unit, even an ideal one; each adds a random offset
	Bandwidth      float64
	ScaleTolerance float64
}

// InertialSpec holds the figures that three axes of an IMU share.
type InertialSpec struct {
	Range, NoiseDensity, Offset, BiasWalk float64
}

func (s *IMUSpec) params() []Param {
	params := []Param{
		{"accel_range", "m/s^2", 1, 2000, &s.Accel.Range, "full scale, either way"},
		{"accel_noise_density", "m/s^2", 0, 1, &s.Accel.NoiseDensity, "RMS noise in a bandwidth of 1 Hz"},
		{"accel_offset", "m/s^2", 0, 10, &s.Accel.Offset, "greatest offset of one unit's axis"},
		{"accel_bias_walk", "m/s^2", 0, 1, &s.Accel.BiasWalk, "RMS drift of the offset in 1 s"},
		{"gyro_range", "rad/s", 0.1, 100, &s.Gyro.Range, "full scale, either way"},
		{"gyro_noise_density", "rad/s", 0, 1, &s.Gyro.NoiseDensity, "RMS noise in a bandwidth of 1 Hz"},
		{"gyro_offset", "rad/s", 0, 1, &s.Gyro.Offset, "greatest offset of one unit's axis"},
		{"gyro_bias_walk", "rad/s", 0, 1, &s.Gyro.BiasWalk, "RMS drift of the offset in 1 s"},
		{"bandwidth", "Hz", 0.1, 1e4, &s.Bandwidth, "noise bandwidth of the sensor's filter"},
		{"scale_tolerance", "%", 0, 0.5, &s.ScaleTolerance, "greatest scale error of one unit's axis"},
	}
	for i, axis := range [...]string{"x", "y", "z"} {
		params = append(params,
			Param{"accel_bias_" + axis, "m/s^2", -10, 10, &s.Bias[i], "offset that every unit has"},
			Param{"gyro_bias_" + axis, "rad/s", -1, 1, &s.Bias[3+i], "offset that every unit has"})
	}
	return params
}

// Gaze is the vertical direction in which a range finder points.
type Gaze uint8

// A Level range finder sees walls and robots, a Downward one the floor, and an
// Upward one nothing.
const (
	Level Gaze = iota
	Downward
	Upward
)

// DistanceSpec is a range finder with a single ray.
type DistanceSpec struct {
	Gaze           Gaze
	Height         float64
	MinRange       float64
	MaxRange       float64
	NoTarget       float64
	Resolution     float64
	Noise          float64
	RelativeNoise  float64
	ScaleTolerance float64
}

func (s *DistanceSpec) params() []Param {
	return []Param{
		{"height", "m", 0, 2, &s.Height, "distance to the floor, if it looks down"},
		{"min_range", "m", 0, 10, &s.MinRange, "smallest reading"},
		{"max_range", "m", 0.01, 100, &s.MaxRange, "distance beyond which nothing is seen"},
		{"no_target", "m", 0, 1000, &s.NoTarget, "reading when nothing is seen"},
		{"resolution", "m", 1e-6, 1, &s.Resolution, "step between readings"},
		{"noise", "m", 0, 1, &s.Noise, "RMS noise at no distance"},
		{"relative_noise", "%", 0, 0.5, &s.RelativeNoise, "further RMS noise, as a share of the distance"},
		{"scale_tolerance", "%", 0, 0.5, &s.ScaleTolerance, "greatest scale error of one unit"},
	}
}

// AnalogueSpec holds the errors of a sensor with one value, in the unit of its reading.
type AnalogueSpec struct {
	Noise, Offset, Resolution float64
}

func (s *SensorSpec) analogueParams() []Param {
	return []Param{
		{"noise", "", 0, 10, &s.Analogue.Noise, "RMS noise, in the reading's unit"},
		{"offset", "", 0, 10, &s.Analogue.Offset, "greatest offset of one unit, in the reading's unit"},
		{"resolution", "", 1e-6, 10, &s.Analogue.Resolution, "step between readings, in their unit"},
	}
}
