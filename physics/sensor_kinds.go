package physics

import "slices"

// SensorKind selects what a sensor measures. Its text is the sensor's role in a
// body file, without any direction.
type SensorKind string

// The kinds of sensor, with what Robot.Sample gives for each.
const (
	InertSensor        SensorKind = ""                    // nothing
	IMU                SensorKind = "motion"              // acceleration x, y, z in m/s², then turn rate x, y, z in rad/s
	Distance           SensorKind = "distance"            // m
	Line               SensorKind = "line"                // 0 over white to 1 over black
	Light              SensorKind = "light"               // 0 in the dark to 1
	Touch              SensorKind = "touch"               // 0 or 1
	Button             SensorKind = "button"              // 0 or 1
	Temperature        SensorKind = "temperature"         // K, of the air
	Encoder            SensorKind = "encoder"             // ticks since the start
	BatteryVoltage     SensorKind = "battery"             // V, from the gauge
	BatterySoC         SensorKind = "battery_soc"         // 0 to 1, from the gauge
	BatteryCurrent     SensorKind = "battery_current"     // A, positive on discharge
	BatteryTemperature SensorKind = "battery_temperature" // K
	ChargerState       SensorKind = "charger_state"       // nothing: see Robot.Charger
)

// sensorPhysics is how one kind of sensor is simulated.
type sensorPhysics struct {
	models []SensorSpec              // The first is the default. SensorModel sets their Kind.
	params func(*SensorSpec) []Param // It is nil if there is nothing to adjust.

	// truth returns what a perfect sensor would read. It is nil for a kind with
	// no reading, and for the IMU, whose six values come from imu.go.
	truth func(*Robot, *sensor) float64
	// A sample is the truth with the errors of SensorSpec.Analogue if analogue is
	// set, the result of sample if there is one, and otherwise the truth itself.
	analogue bool
	sample   func(*Robot, *sensor) float64
}

var sensorKinds = map[SensorKind]*sensorPhysics{
	InertSensor: {models: generic(SensorSpec{})},
	IMU: {
		models: imuModels,
		params: func(s *SensorSpec) []Param { return append(s.mountParams(), s.IMU.params()...) },
	},
	Distance: {
		models: distanceModels,
		params: func(s *SensorSpec) []Param { return append(s.mountParams(), s.Distance.params()...) },
		truth:  func(r *Robot, s *sensor) float64 { return s.spec.Distance.limit(r.rangeOf(s)) },
		sample: func(r *Robot, s *sensor) float64 { return s.readDistance(r.rangeOf(s)) },
	},
	Line: {
		models: generic(SensorSpec{X: frontMount, Spot: 0.006, Analogue: photodiode}),
		params: func(s *SensorSpec) []Param {
			spot := Param{"spot", "m", 1e-4, 0.1, &s.Spot, "width of the floor that it sees"}
			return slices.Concat(s.mountParams(), s.analogueParams(), []Param{spot})
		},
		truth: func(r *Robot, s *sensor) float64 {
			if r.chassis.airborne {
				return 1 // With no floor in sight, nothing reflects.
			}
			return r.chassis.world.shade(s.sight(&r.chassis).origin, s.spec.Spot)
		},
		analogue: true,
	},
	Light: {
		models: generic(SensorSpec{Analogue: photodiode}),
		params: func(s *SensorSpec) []Param {
			directivity := Param{"directivity", "%", 0, 1, &s.Directivity, "0 sees lamps all round, and 100% by the cosine of their angle"}
			return slices.Concat(s.mountParams(), s.analogueParams(), []Param{directivity})
		},
		truth: func(r *Robot, s *sensor) float64 {
			return r.chassis.world.brightness(s.sight(&r.chassis), s.spec.Directivity)
		},
		analogue: true,
	},
	Touch: {
		models: generic(SensorSpec{Arc: 120 * degree}),
		params: func(s *SensorSpec) []Param {
			return append(s.positionParams(), Param{"arc", "rad", 0, turn, &s.Arc, "part of the outline that it covers, if mounted at the rim"})
		},
		truth: (*Robot).readSwitch,
	},
	Button: {models: generic(SensorSpec{}), truth: (*Robot).readSwitch},
	Temperature: {
		models:   generic(SensorSpec{Analogue: AnalogueSpec{Noise: 0.03, Offset: 0.5, Resolution: 0.01}}),
		params:   (*SensorSpec).analogueParams,
		truth:    func(r *Robot, _ *sensor) float64 { return r.cell.ambient },
		analogue: true,
	},
	Encoder: {
		models: generic(SensorSpec{Follows: NoActuator, TicksPerRev: 600}),
		params: func(s *SensorSpec) []Param {
			return []Param{{"ticks_per_rev", "", 1, 1e6, &s.TicksPerRev, "counts in one turn"}}
		},
		truth:  func(r *Robot, s *sensor) float64 { return r.encoderTicks(s.spec, (*actuator).angle) },
		sample: func(r *Robot, s *sensor) float64 { return r.encoderTicks(s.spec, (*actuator).countedAngle) },
	},
	BatteryVoltage: {
		models: gaugeModels,
		truth:  func(r *Robot, _ *sensor) float64 { return r.cell.Voltage },
		sample: func(r *Robot, _ *sensor) float64 { return r.gauge.readVoltage() },
	},
	BatterySoC: {
		models: gaugeModels,
		truth:  func(r *Robot, _ *sensor) float64 { return r.cell.SoC },
		sample: func(r *Robot, _ *sensor) float64 { return r.gauge.readSoC() },
	},
	BatteryCurrent: {
		models:   generic(SensorSpec{Analogue: AnalogueSpec{Noise: 0.001, Offset: 0.002, Resolution: 1e-4}}),
		params:   (*SensorSpec).analogueParams,
		truth:    func(r *Robot, _ *sensor) float64 { return r.cell.Current },
		analogue: true,
	},
	BatteryTemperature: {
		models:   generic(SensorSpec{Analogue: AnalogueSpec{Noise: 0.05, Offset: 0.3, Resolution: 0.01}}),
		params:   (*SensorSpec).analogueParams,
		truth:    func(r *Robot, _ *sensor) float64 { return r.cell.Temperature },
		analogue: true,
	},
	ChargerState: {models: chargerModels},
}

// physics returns how the kind is simulated. An unknown kind is inert.
func (k SensorKind) physics() *sensorPhysics {
	if known, ok := sensorKinds[k]; ok {
		return known
	}
	return sensorKinds[InertSensor]
}

// generic returns the only model of a kind that follows no particular product.
func generic(spec SensorSpec) []SensorSpec {
	spec.Model = "generic"
	return []SensorSpec{spec}
}
