package physics

import "math"

// wheel is one side's shaft, and its contact with the floor. Speeds of the
// chassis are given here as the speed at which the wheel would roll, in rad/s.
type wheel struct {
	shaft
	next     float64 // its own speed at the end of the step being solved
	rolling  float64 // impulse of rolling resistance, while on the floor
	ground   float64 // speed of the chassis at this wheel
	impulse  float64 // from the wheel to the chassis, in the last step
	traction float64 // greatest such impulse
	grip     float64 // share of its rotation that moves the chassis
}

// coupling says how the chassis answers the impulse of one of its wheels.
type coupling struct {
	own, other float64    // speed gained per impulse, at that wheel and at the other
	carried    float64    // 1/own: the inertia that a gripping wheel carries
	mobility   [2]float64 // of each shaft with that inertia
}

// newCoupling takes the speed that a wheel gains per impulse by moving the
// chassis along, and by turning it.
func newCoupling(along, turning float64, wheels *[2]wheel) coupling {
	c := coupling{own: along + turning, other: along - turning, carried: 1 / (along + turning)}
	for side := range wheels {
		w := &wheels[side]
		c.mobility[side] = 1 / (w.resistance() + c.carried*w.grip*w.grip)
	}
	return c
}

// roll finds both wheels' impulses and their speeds at the end of the
// step. coast is the ground speed that each would have with no impulse at all.
//
// Each wheel is solved exactly given the other's impulse, in turn until they
// agree. The last step's impulses are the first guess, so in steady motion one
// pass is enough.
func (c *coupling) roll(wheels *[2]wheel, coastLeft, coastRight, supply float64) {
	const (
		maxPasses = 32
		agreement = 1e-6 // rad/s
	)
	l, r := &wheels[0], &wheels[1]
	var left, right float64
	for range maxPasses {
		guess := r.impulse
		left = l.push(coastLeft+c.other*guess, c.carried, c.mobility[0], supply)
		right = r.push(coastRight+c.other*l.impulse, c.carried, c.mobility[1], supply)
		if math.Abs(c.other*(r.impulse-guess)) < agreement {
			break
		}
	}
	l.ground = coastLeft + c.own*l.impulse + c.other*r.impulse
	r.ground = coastRight + c.own*r.impulse + c.other*l.impulse
	// A gripping wheel has exactly the speed of the ground, so a stopped robot stays put.
	if math.Abs(l.ground-left*l.grip) < agreement {
		l.ground = left * l.grip
	}
	if math.Abs(r.ground-right*r.grip) < agreement {
		r.ground = right * r.grip
	}
	l.next, r.next = left, right
}

// push sets the wheel's impulse and returns its speed. It grips if traction
// allows, and otherwise slips.
func (w *wheel) push(ground, carried, mobility, supply float64) float64 {
	momentum := w.momentum(supply)
	speed := w.settle(momentum+carried*ground*w.grip, mobility, supply)
	w.impulse = carried * (speed*w.grip - ground)
	if math.Abs(w.impulse) <= w.traction {
		return speed
	}
	w.impulse = math.Copysign(w.traction, w.impulse)
	return w.settle(momentum-w.impulse*w.grip, 1/w.resistance(), supply)
}
