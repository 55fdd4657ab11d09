package sim

import (
	"time"

	"github.com/isaac-tools/isaac-sim/physics"
)

// Arena is a shared world: its robots see and bump each other. They must all
// be driven from one goroutine, and kept within one physics step of each other,
// as AdvanceTogether does.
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

// AdvanceTogether runs benches up to and including the time to. They must stand
// at one time, and be all of an arena's or have none.
func AdvanceTogether(benches []*Bench, to time.Duration) {
	first := benches[0].Robot
	for {
		until := to
		if first.config.Arena != nil {
			// No robot may pass a physics step until all are just short of it.
			if until = first.nextStep - 1; until == first.now {
				until += first.step
			}
			until = min(until, to)
		}
		for _, bench := range benches {
			bench.Advance(until)
		}
		if until == to {
			return
		}
	}
}
