package physics

import "time"

// DefaultStep is the time that one call of Robot.Step covers, unless the spec
// says otherwise.
const DefaultStep = 10 * time.Millisecond

// Spec describes a body. Robots share it, so it must not change once one has
// been built from it.
type Spec struct {
	Chassis   ChassisSpec
	Cell      CellSpec
	Charger   ChargerSpec
	Gauge     GaugeSpec
	Actuators []ActuatorSpec // in body-file order
	Sensors   []SensorSpec   // in body-file order
	Ideal     bool           // no noise and no tolerances
	Step      time.Duration  // zero means DefaultStep
}

// DefaultSpec returns the default chassis and power system, with no parts.
func DefaultSpec() Spec {
	return Spec{
		Chassis: ChassisSpec{
			Mass: 0.45, WheelRadius: 0.021, Track: 0.095, Radius: 0.06,
			GyrationRadius: 0.04, WheelInertia: 2e-6, Traction: 0.6, SideGrip: 0.3, RollingResistance: 0.02,
		},
		Cell:    cellModels[0],
		Charger: bq24074,
		Gauge:   max17048,
		Step:    DefaultStep,
	}
}

// ChassisSpec is a round differential-drive base, centred between its wheels.
type ChassisSpec struct {
	Mass              float64
	WheelRadius       float64
	Track             float64
	Radius            float64
	GyrationRadius    float64
	WheelInertia      float64
	Traction          float64
	SideGrip          float64
	RollingResistance float64
}

// Params lists the chassis's adjustable figures.
func (s *ChassisSpec) Params() []Param {
	return []Param{
		{"mass", "kg", 0.01, 200, &s.Mass, "mass of the whole robot"},
		{"wheel_radius", "m", 0.005, 0.5, &s.WheelRadius, "radius of the drive wheels"},
		{"track", "m", 0.02, 2, &s.Track, "distance between the left and right wheels"},
		{"radius", "m", 0.01, 1, &s.Radius, "radius of the outline that meets walls"},
		{"gyration_radius", "m", 0.005, 1, &s.GyrationRadius, "yaw inertia is the mass times the square of this"},
		{"wheel_inertia", "kg*m^2", 1e-9, 1, &s.WheelInertia, "inertia of one side's wheels, without their motors"},
		{"traction", "", 0.01, 2, &s.Traction, "greatest push of both wheels together, over the robot's weight"},
		{"side_grip", "", 0, 2, &s.SideGrip, "drag of scraping along a wall with the wheels sideways, over the robot's weight"},
		{"rolling_resistance", "", 0, 0.5, &s.RollingResistance, "rolling drag over the robot's weight"},
	}
}
