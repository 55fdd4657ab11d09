package pace

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/transport"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/worlds"
)

func TestEachRobotOfASharedWorldSeesEveryStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const count, steps = 3, 100
		hall := transporttest.Must(worlds.Load(nil, "hall"))(t)
		pool, arena := NewPool(count, true), sim.NewArena(hall)
		var seen [count]map[float64]bool // the charge drawn, which every step changes
		for i := range count {
			var robot *sim.Robot
			seen[i] = map[float64]bool{}
			robot = transporttest.Must(sim.New(sim.Config{
				Body: simtest.Body(t, "isaac"), World: hall, Arena: arena, Number: i, BootAt: time.Duration(i) * 307 * time.Millisecond,
				Observers: []sim.Observer{{Change: func() { seen[i][robot.Physics().ChargeOut()] = true }}},
			}))(t)
			pool.Add(robot, []transport.Link{&countingLink{}})
		}
		pool.Start()
		pass(steps*physics.DefaultStep + time.Millisecond)
		pool.Stop()
		for i := range seen {
			if len(seen[i]) < steps {
				t.Errorf("robot %d saw %d of %d steps", i, len(seen[i]), steps)
			}
		}
	})
}
