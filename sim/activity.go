package sim

import (
	"math/rand/v2"
	"time"

	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
)

// activity is what happens to a robot in use, with no host asking for it.
type activity struct {
	*Robot
	random *rand.Rand
}

func (r *Robot) startActivity() {
	a := activity{r, r.streams("activity")}
	a.every(300*time.Millisecond, 2*time.Second, a.wander)
	a.every(5*time.Second, 25*time.Second, func() { a.press([]string{"a", "b"}[a.random.IntN(2)], PressTime) })
	a.every(20*time.Second, 60*time.Second, func() { a.press("talk", a.between(500*time.Millisecond, 2*time.Second)) })
}

func (a activity) between(low, high time.Duration) time.Duration {
	return low + time.Duration(a.random.Int64N(int64(high-low)))
}

// every repeats something at random intervals. The first is shorter, so that a
// fleet is as busy at its start as later.
func (a activity) every(low, high time.Duration, do func()) {
	var again func()
	again = func() {
		do()
		a.after(a.between(low, high), again)
	}
	a.after(a.between(0, (low+high)/2), again)
}

// wander drives in random arcs while the board is idle, so a host that takes
// another mode has the wheels to itself.
func (a activity) wander() {
	const topStepRate = 600 // steps a second
	forward, turn := 0.3+0.4*a.random.Float64(), 0.3*a.random.Float64()-0.15
	if a.physics.Bumping() {
		forward, turn = -forward, 3*turn
	}
	for i, part := range a.config.Body.Physics.Actuators {
		command, isWheel := map[physics.Wheel]float64{physics.LeftWheel: forward - turn, physics.RightWheel: forward + turn}[part.Wheel]
		if board := a.nodes[a.config.Body.Actuators[i].Board].board; !isWheel || board == nil || board.Status().Mode != protocol.ModeIdle {
			continue
		}
		if part.Kind == physics.Stepper {
			command *= topStepRate
		}
		a.physics.Command(i, command)
	}
}

// press does nothing during a pairing challenge, which a button would answer.
func (a activity) press(button string, length time.Duration) {
	if sensor, board := a.config.Body.SensorIndex(button), a.nodes[0].board; sensor >= 0 && board != nil && !board.Status().AwaitsConsent {
		a.Robot.press(sensor, length)
	}
}
