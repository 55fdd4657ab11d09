package scenario_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/core/yamlfile"
	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/sim"
)

// remote returns one robot with a host attached, and what lends it to a request.
func remote(t testing.TB) (*sim.Robot, []scenario.Target) {
	config := load(t, script("wait: 1s")).Robots(1)[0]
	robot := simtest.With(t, config).Robot
	return robot, []scenario.Target{{Config: config, Do: func(act func(*sim.Robot)) { act(robot) }}}
}

func TestOnlyTheseStepsAreOpenToRequests(t *testing.T) {
	open := strings.Fields("send drive calibrate skill play fault clear press hold release plug unplug tap set")
	var listed []string
	for _, action := range scenario.Actions() {
		listed = append(listed, action.Key)
	}
	if !slices.Equal(listed, open) {
		t.Errorf("the actions are %v", listed)
	}
	for _, step := range scenario.StepKinds() {
		_, robots := remote(t)
		if err := scenario.Inject([]byte("{on: usb, do: drop}"), robots); err != nil { // for clear to end
			t.Fatal(err)
		}
		err := scenario.Act([]byte(step.Example), robots)
		if slices.Contains(open, step.Key) && err != nil ||
			!slices.Contains(open, step.Key) && !strings.Contains(fmt.Sprint(err), "only for scenario files") {
			t.Errorf("%s: %v", step.Example, err)
		}
	}
}

func TestAWrongSettingIsNamedOnce(t *testing.T) {
	_, robots := remote(t)
	err := scenario.Inject([]byte("{on: usb, do: drop, dir: up}"), robots)
	if want := `request:1: dir: unknown choice "up"; use one of both, to_host, to_board`; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestARequestWithAnUnknownValueSendsNothing(t *testing.T) {
	for value, want := range map[string]string{"host.imu.gyro_z": "only for scenario files", "sqrt(-1)": "expected a value"} {
		robot, robots := remote(t)
		err := scenario.Act([]byte("calibrate: {imu: {gyro_offset: [0, 0, "+value+"]}}"), robots)
		if received, _ := robot.Get("frames_received"); !strings.Contains(fmt.Sprint(err), want) || received != 0 {
			t.Errorf("%s: %v, after %v frames", value, err, received)
		}
	}
}

// All of a request is checked before any of it is done.
func FuzzAct(f *testing.F) {
	for _, step := range scenario.StepKinds() {
		f.Add(step.Example)
		f.Add("[{send: PING}, {fault: {on: left, do: stall}}, {" + step.Example + "}]")
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, robots := remote(t)
		touched, do := false, robots[0].Do
		robots[0].Do = func(act func(*sim.Robot)) {
			touched = true
			do(act)
		}
		err := scenario.Act([]byte(text), robots)
		if _, refused := errors.AsType[yamlfile.Problem](err); refused == touched {
			t.Errorf("the robot was touched: %v, with the error %v", touched, err)
		}
	})
}
