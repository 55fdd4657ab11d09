package sim_test

import (
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

func TestASparePortMissesNoFrames(t *testing.T) {
	for absent, test := range map[string]struct {
		peers  []sim.Peer
		misses bool
	}{
		"usb":  {[]sim.Peer{nil, host.New(host.Config{})}, false},
		"mqtt": {[]sim.Peer{host.New(host.Config{}), nil}, true},
	} {
		robot, err := sim.New(sim.Config{Body: simtest.Body(t, "isaac.yaml"), Links: []sim.Link{sim.USB, sim.MQTT}})
		if err != nil {
			t.Fatal(err)
		}
		sim.NewBench(robot, test.peers...).Run(time.Second)
		if missed := robot.Metrics().Counters[metrics.LinkDownDrops]; (missed > 0) != test.misses {
			t.Errorf("with no host on %s, %d frames were missed", absent, missed)
		}
	}
}
