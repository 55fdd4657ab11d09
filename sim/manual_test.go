package sim_test

import (
	"strings"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/internal/dev/simtest"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
	"github.com/isaac-tools/isaac-sim/sim/metrics"
)

// driveRover turns the rover's wheels and, on a secondary, its winch.
var driveRover = sim.Input{At: sim.Present, Kind: sim.Drive, Commands: []protocol.Entry{{Index: 0, Value: 500}, {Index: 2, Value: 500}, {Index: 4, Value: 300}}}

func hostlessRover(t *testing.T, config sim.Config) *sim.Robot {
	config.Body = simtest.Body(t, "rover.yaml")
	robot := transporttest.Must(sim.New(config))(t)
	robot.Advance(time.Second)
	return robot
}

func wantValues(t *testing.T, robot *sim.Robot, values map[string]float64) {
	t.Helper()
	for name, want := range values {
		if got, err := robot.Get(name); err != nil || got != want {
			t.Errorf("at %v, %s is %v, error %v; want %v", robot.Now(), name, got, err, want)
		}
	}
}

func TestAManualDriveMovesEveryBoardAndCountsForNoHost(t *testing.T) {
	driven, idle := hostlessRover(t, sim.Config{}), hostlessRover(t, sim.Config{})
	simtest.Apply(t, driven, driveRover)
	driven.Advance(3 * time.Second)
	idle.Advance(3 * time.Second)
	wantValues(t, driven, map[string]float64{"left.command": 500, "winch.command": 300, "manual.driving": 1, "connected": 0, "acknowledged": 0})
	if x := driven.Physics().Pose().X; x < 0.1 {
		t.Errorf("it drove %v m", x)
	}
	if got, want := driven.Metrics().Counters, idle.Metrics().Counters; got != want {
		t.Errorf("the counters are %v; undriven, they are %v", got, want)
	}
	if effects := driven.TakeEffects(); len(effects) != len(idle.TakeEffects()) {
		t.Errorf("it had %d effects on links with no host", len(effects))
	}

	simtest.Apply(t, driven, sim.Input{At: sim.Present, Kind: sim.Drive})
	driven.Advance(5 * time.Second)
	wantValues(t, driven, map[string]float64{"left.command": 0, "winch.command": 0, "manual.driving": 0, "arm.mode": 0, "safety_stops": 0})
}

func TestAManualDriveMeetsFaultsAndOutlivesThem(t *testing.T) {
	for _, fault := range []string{"{on: usb, do: drop, for: 1s}", "{on: usb, do: disconnect, for: 1s}", "{on: base, do: reboot, for: 1s}"} {
		robot := hostlessRover(t, sim.Config{})
		simtest.Apply(t, robot, driveRover)
		transporttest.Must(robot.Inject(fault))(t)
		robot.Advance(1900 * time.Millisecond)
		wantValues(t, robot, map[string]float64{"left.command": 0, "winch.command": 0, "safety_stops": 0})
		robot.Advance(4 * time.Second)
		wantValues(t, robot, map[string]float64{"left.command": 500, "winch.command": 300})
		if drops := robot.Metrics().Counters[metrics.FaultDrops]; drops > 0 {
			t.Errorf("%s counts %d frames as lost to a host", fault, drops)
		}
	}
}

func TestAManualDriveCannotBeginOnAnUnpluggedLink(t *testing.T) {
	robot := hostlessRover(t, sim.Config{})
	transporttest.Must(robot.Inject("{on: usb, do: disconnect, for: 1s}"))(t)
	wantValues(t, robot, map[string]float64{"manual.allowed": 0})
	if err := robot.Apply(driveRover); err == nil {
		t.Error("a drive began that could move nothing")
	}
	robot.Advance(3 * time.Second)
	wantValues(t, robot, map[string]float64{"manual.allowed": 1, "manual.driving": 0})
}

func TestAManualDriveGivesWayToAHost(t *testing.T) {
	for _, link := range []sim.Link{sim.USB, sim.MQTT} {
		robot := hostlessRover(t, sim.Config{Links: []sim.Link{link}})
		if link == sim.MQTT { // A broker is no host.
			simtest.Apply(t, robot, sim.Input{At: sim.Present, Kind: sim.LinkUp})
		}
		simtest.Apply(t, robot, driveRover)
		robot.Advance(2 * time.Second)
		wantValues(t, robot, map[string]float64{"left.command": 500})
		robot.TakeEffects()

		var logs []string
		h := host.New(host.Config{OnFrame: func(_ time.Duration, _ protocol.Direction, _ protocol.Frame, m protocol.Message) {
			if log, ok := m.(*protocol.Log); ok {
				logs = append(logs, log.Text)
			}
		}})
		if h.LinkUp(robot.Now()); link == sim.USB {
			simtest.Apply(t, robot, sim.Input{At: sim.Present, Kind: sim.LinkUp})
			wantValues(t, robot, map[string]float64{"left.command": 0, "manual.driving": 0})
		}
		for robot.Now() < 6*time.Second {
			for _, effect := range robot.TakeEffects() {
				h.Input(robot.Now(), effect.Bytes)
			}
			h.Advance(robot.Now())
			if frames := h.TakeOutput(); len(frames) > 0 {
				robot.Input(robot.Now(), 0, frames)
			}
			robot.Advance(robot.Now() + time.Millisecond)
		}
		wantValues(t, robot, map[string]float64{
			"acknowledged": 1, "mode": 0, "winch.command": 0, "manual.driving": 0, "manual.allowed": 0, "safety_stops": 0, "reconnects": 0,
		})
		if len(logs) != 2 {
			t.Errorf("on %s the host got the LOG lines %q; want one for each secondary", link.Name, logs)
		}
		if err := robot.Apply(driveRover); err == nil || !strings.Contains(err.Error(), "a host is attached on "+link.Name) {
			t.Errorf("with a host on %s, a drive gives the error %v", link.Name, err)
		}
	}
}

func TestAManualDriveNeedsALinkThatCarriesCommands(t *testing.T) {
	if err := newIsaac(t, sim.Config{Links: []sim.Link{sim.BLE}}).Apply(driveRover); err == nil {
		t.Error("it was driven over BLE")
	}
}

func TestARobotIsPutDownAtItsStart(t *testing.T) {
	robot := hostlessRover(t, sim.Config{})
	for _, name := range []string{"pose.x", "pose.heading", "chassis.lifted"} {
		simtest.Apply(t, robot, sim.Input{At: sim.Present, Kind: sim.SetValue, Text: name, Number: 1})
	}
	wantValues(t, robot, map[string]float64{"chassis.at_start": 0})
	simtest.Apply(t, robot, sim.Input{At: sim.Present, Kind: sim.SetValue, Text: "chassis.at_start", Number: 1})
	wantValues(t, robot, map[string]float64{"chassis.at_start": 1, "pose.x": 0, "pose.heading": 0, "chassis.lifted": 0})
}
