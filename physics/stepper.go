package physics

import "math"

// mountStepper adds a stepper's inertia and losses to the shaft.
func (s *shaft) mountStepper(spec *StepperSpec, dt float64) {
	s.inertia += spec.Inertia
	s.friction += spec.Friction * dt
	s.stiction += spec.Friction * dt
}

// addStepper adds a stepper's rate. Its field pulls the shaft along like a
// clutch, which slips, losing steps, beyond the torque available at that rate.
func (d *demand) addStepper(spec *StepperSpec, rate, strength, dt float64) {
	d.power += spec.power(rate)
	reserve := 1 - math.Abs(rate)/spec.MaxRate
	// The published torque is what is left after the motor's own friction.
	pull := (spec.Torque*reserve + spec.Friction) * spec.excitation(rate) * strength * dt
	if reserve <= 0 || pull == 0 {
		return
	}
	d.pull += pull
	// Steppers that disagree on one shaft meet at a mean, weighted by their pull.
	d.fieldSpeed += (rate*turn/spec.StepsPerRev - d.fieldSpeed) * (pull / d.pull)
}

// excitation is the share of the coil current that flows at a step rate.
func (s *StepperSpec) excitation(rate float64) float64 {
	if rate == 0 {
		return s.Hold
	}
	return 1
}

func (s *StepperSpec) power(rate float64) float64 {
	const coils = 2
	current := s.CoilCurrent * s.excitation(rate)
	return coils * current * current * s.CoilResistance
}

// driverCurrent is what a lossless stepper driver draws to deliver a power.
func driverCurrent(power, supply float64) float64 {
	const dropout = 2.5 // V; below it the driver's current falls with the supply
	if supply < dropout {
		return power * supply * (1 / (dropout * dropout))
	}
	return power / supply
}

// stepTally counts a stepper's lost steps. It is brought up to date only when
// the rate changes, so a step costs nothing.
type stepTally struct {
	lost        float64
	time, angle float64 // at the last update
}

func (a *actuator) lostSteps(now float64) float64 {
	asked, made := a.delivered()*(now-a.tally.time), (a.shaft.angle-a.tally.angle)*a.ticksPerRad
	return a.tally.lost + math.Abs(asked-made)
}

func (r *Robot) tallySteps(a *actuator) {
	if a.tally != nil {
		*a.tally = stepTally{a.lostSteps(r.now()), r.now(), a.shaft.angle}
	}
}

// LostSteps returns the steps by which a stepper has lagged or overrun its
// commands since the start. It is 0 for other actuators.
func (r *Robot) LostSteps(actuator int) int64 {
	a := &r.actuators[actuator]
	if a.tally == nil {
		return 0
	}
	return int64(math.Round(a.lostSteps(r.now())))
}
