package sim_test

import (
	"slices"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/sim"
)

func newIsaac(t *testing.T, config sim.Config) *sim.Robot {
	t.Helper()
	config.Body = simtest.Body(t, "isaac.yaml")
	robot, err := sim.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return robot
}

func TestAModelledBoardRefusesBoardBytes(t *testing.T) {
	if err := newIsaac(t, sim.Config{}).Apply(sim.Input{At: time.Second, Kind: sim.BoardBytes, Bytes: []byte{1}}); err == nil {
		t.Error("the input was taken")
	}
}

func TestARobotWithNoLinksTakesOtherInputs(t *testing.T) {
	robot := newIsaac(t, sim.Config{Links: []sim.Link{}})
	if err := robot.Set("cell.soc", 0.5); err != nil {
		t.Error(err)
	}
	if err := robot.Apply(sim.Input{Kind: sim.LinkUp}); err == nil {
		t.Error("a link came up")
	}
}

// A replay has only an input's exported fields, so they must decide what it does.
func TestAnInputSetsTheValueThatItsTextNames(t *testing.T) {
	values := (&sim.Config{Body: simtest.Body(t, "isaac.yaml"), Links: []sim.Link{sim.USB}}).Values()
	in := values[slices.IndexFunc(values, func(v *sim.Value) bool { return v.Name == "pose.x" })].SetTo(0.25)
	in.Text = "pose.y"
	robot := newIsaac(t, sim.Config{})
	if err := robot.Apply(in); err != nil {
		t.Fatal(err)
	}
	if y, _ := robot.Get("pose.y"); y != 0.25 {
		t.Errorf("pose.y is %v", y)
	}
}

func TestARobotKeepsItsObserversWhenTheirSliceIsReused(t *testing.T) {
	inputs := 0
	observers := []sim.Observer{{Input: func(sim.Input) { inputs++ }}}
	robot := newIsaac(t, sim.Config{Observers: observers})
	observers[0] = sim.Observer{}
	robot.Plug(true)
	if inputs != 1 {
		t.Errorf("the observer saw %d inputs", inputs)
	}
}
