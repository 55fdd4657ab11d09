package scenario

import (
	"cmp"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
)

// Clock says how time passes in a run.
type Clock string

// The clocks.
const (
	VirtualClock Clock = "virtual" // time moves on as soon as the robots and the host are waiting
	RealClock    Clock = "real"    // time follows the wall clock
)

// Clocks lists the clocks.
var Clocks = []Clock{VirtualClock, RealClock}

// Clock returns the clock that the scenario was loaded to be played on.
func (s *Scenario) Clock() Clock { return s.clock }

// ChosenClock returns the clock that Options or the file asked for, or "" if neither did.
func (s *Scenario) ChosenClock() Clock { return s.chosenClock }

// IsSupervised reports whether the host is a program on the virtual clock.
func (s *Scenario) IsSupervised() bool {
	return s.options.Host == HostCommand && s.clock == VirtualClock
}

func (l *loader) readClock() {
	node := l.root.Get("clock")
	l.chosenClock = cmp.Or(l.options.Clock, yamlfile.Choice(node, "clock", Clocks))
	var whyReal string
	switch {
	case l.options.OnDevice:
		whyReal = "the board is real"
	case l.options.Host == AnyHost:
		whyReal = "there is no host command after --"
	case l.options.Host == HostCommand:
		l.clock = cmp.Or(l.chosenClock, RealClock)
	default:
		l.clock = cmp.Or(l.chosenClock, VirtualClock)
	}
	if whyReal == "" {
		return
	}
	l.clock = RealClock
	if l.chosenClock == VirtualClock && node != nil {
		l.Warnings = append(l.Warnings, node.String()+`: the clock is real in spite of "clock: virtual", since `+whyReal)
	}
}

// maxClockOffset is how far a robot's clock may be from the stage's, when an
// outside host is on the real clock.
const maxClockOffset = 50 * time.Millisecond

// hasClockOffset reports whether the robots run by themselves, and so may be up
// to maxClockOffset away from the stage.
func (s *Scenario) hasClockOffset() bool {
	return s.options.Host != BuiltInHost && s.clock == RealClock
}
