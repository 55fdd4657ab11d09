// Package keyboard lets a person at the terminal press a live robot's buttons,
// and pull its cables.
package keyboard

import (
	"bytes"
	"os"
	"slices"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/console/terminal"
	"github.com/isaac-tools/isaac-sim/sim"
)

// Help lists the keys.
const Help = "Keys: t talk, T hold or release talk, a, b, e hold a and b to erase, c charger, u cable, r reboot, q quit."

// eraseHold is a little over the 5 s that erasing takes.
const eraseHold = 5100 * time.Millisecond

// Listen reads single keys from input, if that is our terminal, whenever we are
// in its foreground. each applies an action to every robot. The returned
// function puts the terminal back; it is nil if there is no terminal.
func Listen(input *os.File, each func(func(*sim.Robot)), say func(string), quit func()) (restore func()) {
	keys, restore := terminal.ReadKeys(input)
	if keys == nil {
		return nil
	}
	go func() {
		const ctrlC = 3
		var held state
		for typed := make([]byte, 64); ; {
			n, err := keys.Read(typed)
			if err != nil {
				return
			}
			// The rest of an arrow key's sequence would read as letters.
			plain, _, _ := bytes.Cut(typed[:n], []byte("\x1b"))
			for _, key := range plain {
				if key == 'q' || key == ctrlC {
					quit()
				} else if act, text := held.action(key); act != nil {
					say(text)
					each(act)
				}
			}
		}
	}()
	return restore
}

// state is what the keys that toggle have done so far.
type state struct{ talk, charger, unplugged bool }

func (s *state) action(key byte) (act func(*sim.Robot), text string) {
	switch key {
	case 't':
		s.talk = false
		return press(sim.PressTime, "talk"), "key: talk pressed"
	case 'a', 'b':
		return press(sim.PressTime, string(key)), "key: " + string(key) + " pressed"
	case 'e':
		return press(eraseHold, "a", "b"), "key: holding a and b for 5 s"
	case 'T':
		if s.talk = !s.talk; s.talk {
			return holdTalk(true), "key: talk held"
		}
		return holdTalk(false), "key: talk released"
	case 'c':
		if s.charger = !s.charger; s.charger {
			return func(r *sim.Robot) { r.Plug(true) }, "key: charger plugged in"
		}
		return func(r *sim.Robot) { r.Plug(false) }, "key: charger unplugged"
	case 'u':
		if s.unplugged = !s.unplugged; s.unplugged {
			return pullCable, "key: cable pulled; u puts it back"
		}
		return replaceCable, "key: cable put back"
	case 'r':
		return func(r *sim.Robot) { _, _ = r.Inject("{on: primary, do: reboot}") }, "key: reboot"
	case '?', 'h':
		return func(*sim.Robot) {}, Help
	}
	return nil, ""
}

func press(length time.Duration, buttons ...string) func(*sim.Robot) {
	return func(r *sim.Robot) {
		for _, button := range buttons {
			if sensor := r.Body().SensorIndex(button); sensor >= 0 {
				r.Press(sensor, length)
			}
		}
	}
}

func holdTalk(held bool) func(*sim.Robot) {
	return func(r *sim.Robot) { _ = r.Set("talk.pressed", sim.Truth(held)) } // a body may have no such button
}

const cableFault = "keyboard"

// pullCable disconnects the USB link or, on a robot with none, every host link.
func pullCable(r *sim.Robot) {
	if _, err := r.Inject("{on: usb, do: disconnect, name: " + cableFault + "}"); err != nil {
		_, _ = r.Inject("{on: host, do: disconnect, name: " + cableFault + "}")
	}
}

func replaceCable(r *sim.Robot) {
	faults := r.Faults()
	if i := slices.IndexFunc(faults, func(f *sim.Injection) bool { return f.Name == cableFault }); i >= 0 {
		r.End(faults[i], r.Now())
	}
}
