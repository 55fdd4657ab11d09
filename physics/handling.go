package physics

import "math"

// These figures say what a hand or a fall does to a robot. They are our assumptions.
const (
	tiltTime   = 0.2         // s to reach a new tilt
	liftTime   = 0.4         // s to pick a robot up or put it down
	liftPeak   = 4.0         // m/s², which raises it by 10 cm
	knockTime  = 0.04        // s: long enough for a 25 Hz reader to see
	tapPeak    = 2 * gravity // m/s²
	shakeTwist = 0.1         // rad/s of wobble per m/s² of shaking
	maxShake   = 1000        // m/s²
)

// shakeRates differ, in rad/s, so that the axes of a shake never move in step.
var shakeRates = [3]float64{4.3 * turn, 5.9 * turn, 7.1 * turn}

// handling is the motion that the wheels do not cause. It is a function of
// time, so it costs nothing until an IMU is read. Times are in s.
type handling struct {
	tiltFrom, tiltTo Vector // roll as X and pitch as Y
	tiltEnd          float64
	lift, liftEnd    float64 // the first peak, in m/s²
	fallEnd          float64
	knock            float64 // m/s², upwards
	knockStart       float64
	shake            float64 // m/s²
}

// handling returns the robot's handling state. It is allocated on first use,
// since most robots are never handled.
func (r *Robot) handling() *handling {
	if r.handled == nil {
		r.handled = new(handling)
	}
	return r.handled
}

// tilt returns the roll and pitch, and their rates over the last step.
func (h *handling) tilt(now, dt float64) (angles, rates Vector) {
	at := func(time float64) Vector {
		return h.tiltTo.plus(h.tiltFrom.minus(h.tiltTo).times(clamp((h.tiltEnd-time)/tiltTime, 0, 1)))
	}
	return at(now), at(now).minus(at(now - dt)).times(1 / dt)
}

func (h *handling) fall(now, height float64) {
	duration := math.Sqrt(2 * height / gravity)
	h.fallEnd = now + duration
	h.knock, h.knockStart = gravity*duration/knockTime, h.fallEnd
}

// addTo adds gravity and the handling to out, which is an IMU's reading in the
// chassis's axes.
func (h *handling) addTo(now, dt float64, out *[6]float64) {
	if now < h.fallEnd {
		*out = [6]float64{}
		return
	}
	up := gravity
	if now < h.liftEnd {
		up -= h.lift * math.Sin(turn*(h.liftEnd-now)/liftTime)
	}
	angles, rates := h.tilt(now, dt)
	roll, pitch := direction(angles.X), direction(angles.Y)
	out[0] -= up * pitch.Y
	out[1] += up * pitch.X * roll.Y
	out[2] += up * pitch.X * roll.X
	out[3] += rates.X
	out[4] += rates.Y * roll.X
	out[5] -= rates.Y * roll.Y
	// The margin keeps rounding from adding a step to the knock, or taking one away.
	if since := now - h.knockStart - dt/2; since > 0 && since < knockTime {
		out[2] += h.knock
	}
	if h.shake > 0 {
		for axis, rate := range shakeRates {
			phase := direction(rate * now)
			out[axis] += h.shake * phase.Y
			out[3+axis] += h.shake * shakeTwist * phase.X
		}
	}
}

// SetTilt tips the robot over 0.2 s, to angles in rad: a positive roll raises
// its left side, and a positive pitch lowers its nose. Only IMUs notice. Angles
// that are not finite are ignored.
func (r *Robot) SetTilt(roll, pitch float64) {
	if finite(roll + pitch) {
		h := r.handling()
		h.tiltFrom, _ = h.tilt(r.now(), r.dt)
		h.tiltTo, h.tiltEnd = Vector{math.Remainder(roll, turn), math.Remainder(pitch, turn)}, r.now()+tiltTime
	}
}

// Tilt returns the true roll and pitch.
func (r *Robot) Tilt() (roll, pitch float64) {
	if r.handled == nil {
		return 0, 0
	}
	angles, _ := r.handled.tilt(r.now(), r.dt)
	return angles.X, angles.Y
}

// SetLifted picks the robot up or puts it down, with a jerk that IMUs feel. A
// lifted robot stays where it is while its wheels spin, sees no floor, is off
// any dock, and is in no other robot's way.
func (r *Robot) SetLifted(lifted bool) {
	if lifted == r.lifted {
		return
	}
	h := r.handling()
	h.lift, h.liftEnd = liftPeak, r.now()+liftTime
	if !lifted {
		h.lift = -liftPeak
	}
	r.lifted = lifted
	r.updateFooting()
}

// Lifted reports whether the robot is held in the air.
func (r *Robot) Lifted() bool { return r.lifted }

// SetShaking shakes the robot along all axes, at 4 to 7 Hz and with a peak in
// m/s², until it is set to 0. Only IMUs notice.
func (r *Robot) SetShaking(amplitude float64) { r.handling().shake = bounded(amplitude, maxShake) }

// Tap knocks on the robot: IMUs feel a further 2 g along z for 40 ms.
func (r *Robot) Tap() {
	h := r.handling()
	h.knock, h.knockStart = tapPeak, r.now()
}
