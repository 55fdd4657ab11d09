package sim_test

import (
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestARobotThatJoinsLateIsNeverDueInThePast(t *testing.T) {
	const epoch, bootAt = time.Minute, 10 * time.Millisecond
	robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac.yaml"), Links: []sim.Link{sim.USB, sim.MQTT}, Epoch: epoch, BootAt: bootAt})
	if err != nil {
		t.Fatal(err)
	}
	simtest.Apply(t, robot, sim.Input{At: epoch, Kind: sim.LinkUp, Text: "a host that came before the boot"})
	if due := robot.NextDue(); due != epoch+bootAt {
		t.Errorf("it is due at %v, want %v", due, epoch+bootAt)
	}
}
