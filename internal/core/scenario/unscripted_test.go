package scenario_test

import (
	"reflect"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/sim"
)

func TestAnUnscriptedFleetIsVaried(t *testing.T) {
	s, err := scenario.Unscripted(scenario.Options{Host: scenario.AnyHost, Roster: scenario.Roster{Bodies: []*bodies.Body{simtest.Body(t, "isaac")}, Count: 3}})
	if err != nil {
		t.Fatal(err)
	}
	if robots := s.Robots(1); s.IsScripted() || len(robots) != 3 || !robots[2].Varied {
		t.Errorf("%+v", robots)
	}
}

func TestAFileBuildsTheSameFleetOnBothClocks(t *testing.T) {
	sent := func(mode scenario.HostMode) (frames []string) {
		s, err := scenario.Load("fleet.yaml", []byte("{body: [isaac, rover], count: 2, duration: 1s}"), scenario.Options{Host: mode})
		if err != nil {
			t.Fatal(err)
		}
		for _, config := range s.Robots(7) {
			config.OnFrame = func(traffic sim.Traffic) { frames = append(frames, string(traffic.Frame)) }
			pipe, err := sim.NewPipe(config)
			if err != nil {
				t.Fatal(err)
			}
			pipe.Run(3 * time.Second)
		}
		return frames
	}
	if virtual, live := sent(scenario.BuiltInHost), sent(scenario.HostCommand); len(virtual) == 0 || !reflect.DeepEqual(virtual, live) {
		t.Errorf("the %d frames on virtual time differ from the %d of a live run's robots", len(virtual), len(live))
	}
}
