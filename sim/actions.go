package sim

import "time"

// Hold presses a button or touch sensor, by its index in the body, or lets it go.
func (r *Robot) Hold(sensor int, pressed bool) {
	r.physics.SetPressed(sensor, pressed)
	r.settle()
}

// Press holds a button or touch sensor for a time.
func (r *Robot) Press(sensor int, length time.Duration) {
	r.after(length, func() { r.Hold(sensor, false) })
	r.Hold(sensor, true)
}

// Plug connects or removes the charger.
func (r *Robot) Plug(plugged bool) {
	r.physics.SetPlugged(plugged)
	r.settle()
}
