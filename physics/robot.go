package physics

import (
	"cmp"
	"math/rand/v2"
)

// Slowly changing state is updated only once in this many steps.
const (
	refreshSteps = 16  // the cell's temperature and resistances
	driftSteps   = 128 // the IMUs' biases, and the heading's rounding error
)

// Robot is the physical state of one body. It is not safe for concurrent use.
// Methods take indices into its spec's Actuators and Sensors, and panic on others.
type Robot struct {
	dt       float64 // s in a step
	stepRate float64 // 1/dt
	steps    uint64

	idleCurrent float64 // A, with any fault's load

	chassis chassis
	cell    cell
	charger charger
	gauge   gauge

	plugged, docked bool
	lifted, fallen  bool
	laps            lapCounter
	handled         *handling // nil until the robot is first handled

	imus       []*imu
	freeShafts []*shaft // those that drive no wheel
	servos     []*servo
	actuators  []actuator
	sensors    []sensor
}

// New returns a robot at the world's first start pose. NewAt gives the details.
func New(spec *Spec, world *World, streams func(source string) *rand.Rand) *Robot {
	return NewAt(spec, world, 0, streams)
}

// NewAt returns an unplugged robot at rest, at the world's start pose for its
// number. It keeps spec and world, and changes neither.
//
// streams returns the random numbers of a named source, such as
// "sensor.imu.noise". It may be nil if the spec is Ideal.
func NewAt(spec *Spec, world *World, number int, streams func(source string) *rand.Rand) *Robot {
	draw := func(source string) randomSource {
		if spec.Ideal {
			return randomSource{}
		}
		return randomSource{streams(source)}
	}
	dt := cmp.Or(spec.Step, DefaultStep).Seconds()
	r := &Robot{
		dt:          dt,
		stepRate:    1 / dt,
		cell:        newCell(&spec.Cell, cmp.Or(world.Temperature, spec.Cell.Ambient)),
		idleCurrent: spec.Cell.IdleCurrent,
		charger:     charger{spec: &spec.Charger},
		gauge:       newGauge(&spec.Gauge, draw("gauge.tolerance")),
		actuators:   make([]actuator, len(spec.Actuators)),
		sensors:     make([]sensor, len(spec.Sensors)),
	}
	for i := range spec.Actuators {
		r.mount(&r.actuators[i], &spec.Actuators[i], draw)
	}
	for i := range spec.Sensors {
		r.sensors[i] = newSensor(&spec.Sensors[i], &spec.Chassis, draw, dt)
		if m := r.sensors[i].imu; m != nil {
			r.imus = append(r.imus, m)
		}
	}
	r.chassis.build(&spec.Chassis, world, dt)
	r.SetBatterySpeed(1)
	r.SetSoC(spec.Cell.SoC)
	r.SetPose(world.Start(number))
	return r
}

func (r *Robot) mount(a *actuator, spec *ActuatorSpec, draw randomSources) {
	a.spec = spec
	tolerance := "actuator." + spec.Name + ".tolerance"
	switch spec.Kind {
	case DCMotor:
		a.shaft = r.shaftFor(spec.Wheel)
		a.motor = a.shaft.mountMotor(&spec.Motor, draw(tolerance), r.dt)
		a.ticksPerRad = spec.Motor.TicksPerRev / turn
	case Stepper:
		a.shaft = r.shaftFor(spec.Wheel)
		a.shaft.mountStepper(&spec.Stepper, r.dt)
		a.tally = new(stepTally)
		a.ticksPerRad = spec.Stepper.StepsPerRev / turn
	case Servo:
		a.servo = newServo(&spec.Servo, draw(tolerance))
		r.servos = append(r.servos, a.servo)
	}
	r.apply(a)
}

// shaftFor returns a side's shaft, or a new one for NoWheel.
func (r *Robot) shaftFor(side Wheel) *shaft {
	if side != NoWheel {
		return &r.chassis.wheels[side-LeftWheel].shaft
	}
	s := new(shaft)
	r.freeShafts = append(r.freeShafts, s)
	return s
}

// Step advances the robot by its spec's step. It solves the circuit first, so
// the actuators move on the voltage that their own current leaves them.
func (r *Robot) Step() {
	drawn := r.systemLoad()
	if r.charger.phase != unplugged {
		drawn = r.charger.step(&r.cell, drawn)
	}
	r.cell.step(drawn)
	if r.charger.overloaded && r.cell.supply == 0 && drawn.conductance > 0 {
		// An empty cell cannot help, so the supply sags until the load takes only what the charger gives.
		r.cell.supply = clamp(-drawn.current/drawn.conductance, 0, r.cell.Voltage)
	}
	r.gauge.step(&r.cell.CellState, r.dt)

	supply := r.cell.supply
	r.chassis.step(supply, r.dt)
	for _, s := range r.freeShafts {
		s.spin(supply, r.dt)
	}
	for _, s := range r.servos {
		s.step(supply, r.dt)
	}

	for _, m := range r.imus {
		m.filter(r.chassis.acceleration(r.stepRate))
	}

	r.steps++
	if r.chassis.motion != (motion{}) {
		r.updateSurroundings()
	}
	if r.steps%refreshSteps == 0 {
		r.cell.refresh()
	}
	if r.steps%driftSteps == 0 {
		r.drift()
	}
}

// systemLoad sums all that draws current.
func (r *Robot) systemLoad() load {
	supply := r.cell.supply
	total := load{current: r.idleCurrent}
	total = r.chassis.wheels[0].addLoad(total, supply)
	total = r.chassis.wheels[1].addLoad(total, supply)
	for _, s := range r.freeShafts {
		total = s.addLoad(total, supply)
	}
	for _, s := range r.servos {
		total.conductance += s.conductance(supply)
	}
	return total
}

func (r *Robot) drift() {
	r.chassis.realign()
	for _, m := range r.imus {
		m.drift(driftSteps * r.dt)
	}
}

// now is the time since the start, in s.
func (r *Robot) now() float64 { return float64(r.steps) * r.dt }
