package sim

import "time"

// PressTime is how long a press lasts, by default.
const PressTime = 100 * time.Millisecond

// Hold presses a button or touch sensor, by its index in the body, or lets it go.
func (r *Robot) Hold(sensor int, pressed bool) {
	r.mustApply(Present, Input{Kind: Hold, Index: sensor, Number: Truth(pressed)})
}

// Press holds a button or touch sensor for a time. One that is already held is
// first let go, so that each press counts.
func (r *Robot) Press(sensor int, length time.Duration) {
	r.mustApply(Present, Input{Kind: Press, Index: sensor, Time: length})
}

// Plug connects or removes the charger.
func (r *Robot) Plug(plugged bool) {
	r.mustApply(Present, Input{Kind: SetValue, Text: "charger.plugged", Number: Truth(plugged)})
}

func (r *Robot) hold(sensor int, pressed bool) {
	r.physics.SetPressed(sensor, pressed)
	if n := &r.nodes[r.config.Body.Sensors[sensor].Board]; n.running() && n.board != nil {
		n.board.Interrupt(n.now(), sensor)
	}
	r.presses[sensor]++
	r.settle()
}

func (r *Robot) press(sensor int, length time.Duration) {
	r.hold(sensor, false)
	r.hold(sensor, true)
	changes := r.presses[sensor]
	r.after(length, func() {
		if r.presses[sensor] == changes { // nothing has pressed or released it since
			r.hold(sensor, false)
		}
	})
}

// consentDelay is how long AutoConsent leaves the prompt showing.
const consentDelay = 200 * time.Millisecond

func (r *Robot) consentSoon() {
	r.after(consentDelay, func() {
		talk := r.config.Body.SensorIndex("talk")
		if board := r.nodes[0].board; talk >= 0 && board != nil && board.Status().AwaitsConsent {
			r.press(talk, PressTime)
		}
	})
}
