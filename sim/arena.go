package sim

import (
	"time"

	"github.com/isaac-tools/isaac-sim/physics"
)

// Arena is a shared world: its robots see and bump each other. They must all
// be driven from one goroutine, and kept within one physics step of each other.
type Arena struct {
	physics   *physics.Arena
	steppedTo time.Duration
}

// NewArena returns the arena for the robots of one run in a world, or nil if
// each robot has its own copy of that world.
func NewArena(world *physics.World) *Arena {
	if world == nil || !world.Shared {
		return nil
	}
	return &Arena{physics: physics.NewArena(world)}
}

// stepPhysics moves the clock to the end of the next physics step. In an
// arena, the first robot to get there takes the step for all.
func (r *Robot) stepPhysics() {
	r.now, r.nextStep = r.nextStep, r.nextStep+r.step
	if arena := r.config.Arena; arena == nil {
		r.physics.Step()
	} else if arena.steppedTo < r.now {
		arena.steppedTo = r.now
		arena.physics.Step()
	}
	r.watchSupply()
	// A step that falls on an event is seen once that has been handled.
	if r.config.OnChange != nil && r.now < r.nextDue {
		r.config.OnChange()
	}
}
