// Package publicapi tests the packages that other modules can import, as a whole.
package publicapi

// This file uses each Go name that the released manual shows, as the manual uses
// it. A change that needs an edit here breaks users' programs.

import (
	"errors"
	"io"
	"math"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/isaac-tools/isaac-sim/bodies"
	"github.com/isaac-tools/isaac-sim/internal/core/scenario"
	"github.com/isaac-tools/isaac-sim/internal/transport/transporttest"
	"github.com/isaac-tools/isaac-sim/physics"
	"github.com/isaac-tools/isaac-sim/protocol"
	"github.com/isaac-tools/isaac-sim/sim"
	"github.com/isaac-tools/isaac-sim/sim/host"
	"github.com/isaac-tools/isaac-sim/worlds"
)

// The physics page names these without an example.
var _ = func(r *physics.Robot, actuator *physics.ActuatorSpec) []any {
	return []any{
		actuator.Params, actuator.Origin, actuator.Reversed, actuator.Motor.TicksPerRev,
		r.IMUBias, r.Deadband, r.ServoCentre, r.SupplyVoltage, r.SetPressed, r.SetBatterySpeed,
		r.SetActuatorFault, r.SetPowerFault, r.SetPlugged, r.SetSoC, r.SetAmbient, r.SetCellTemperature,
		r.SetPose, r.DockPose, r.SetTilt, r.SetLifted, r.SetShaking, r.Tap,
		r.Pose, r.Tilt, r.Speed, r.YawRate, r.Odometer, r.Turned, r.Bumping, r.Fallen, r.Docked, r.Lifted, r.Plugged,
		r.Laps, r.LineDistance, r.Actuator, r.LostSteps, r.Cell, r.ChargeIn, r.ChargeOut, r.Charger, r.Truth, r.Pressed,
	}
}

func isaac(t *testing.T) *bodies.Body {
	return transporttest.Must(bodies.Load(nil, "isaac.yaml", bodies.Options{}))(t)
}

func wantValue(t *testing.T, robot *sim.Robot, name string, want float64) {
	t.Helper()
	if got, err := robot.Get(name); err != nil || math.Abs(got-want) > 1e-6 {
		t.Errorf("%s is %v, error %v; want %v", name, got, err, want)
	}
}

func TestAFaultIsInjectedCountedAndEnded(t *testing.T) {
	robot := transporttest.Must(sim.New(sim.Config{Body: isaac(t), Seed: 1}))(t)
	h := host.New(host.Config{})
	bench := sim.NewBench(robot, h)
	drive := func() {
		if err := errors.Join(
			h.Send(&protocol.CmdMode{Mode: protocol.ModeTeleop}),
			h.Send(&protocol.CmdActuator{Entries: []protocol.Entry{{Index: 0, Value: 600}}}),
		); err != nil {
			t.Fatal(err)
		}
		bench.Run(time.Second)
	}
	drive()
	wantValue(t, robot, "left.command", 600)

	injection := transporttest.Must(robot.Inject("{on: usb, do: drop, dir: to_board}"))(t)
	bench.Run(time.Second)
	wantValue(t, robot, "left.command", 0)
	if injection.Hits == 0 {
		t.Error("the fault counted no hits")
	}

	robot.End(injection, robot.Now())
	drive()
	wantValue(t, robot, "left.command", 600)
	if robot.Metrics() == nil {
		t.Error("there are no metrics")
	}
}

func TestButtonsTheChargerAndValuesAreWorked(t *testing.T) {
	const buttonA = 8
	robot := transporttest.Must(sim.New(sim.Config{Body: isaac(t)}))(t)
	bench := sim.NewBench(robot, host.New(host.Config{}))
	if err := robot.Set("cell.soc", 0.5); err != nil {
		t.Fatal(err)
	}
	wantValue(t, robot, "cell.soc", 0.5)

	robot.Hold(buttonA, true)
	bench.Run(time.Second)
	wantValue(t, robot, "a.pressed", 1)
	robot.Press(buttonA, 100*time.Millisecond)
	bench.Run(time.Second)
	wantValue(t, robot, "a.pressed", 0)

	robot.Plug(true)
	bench.Run(time.Minute)
	if charge, err := robot.Get("cell.soc"); err != nil || charge <= 0.5 {
		t.Errorf("after a minute on the charger, cell.soc is %v, error %v", charge, err)
	}
}

// listener is a host of the user's own, which only counts the bytes that it gets.
type listener struct{ received int }

func (*listener) LinkUp(time.Duration)                 {}
func (*listener) LinkDown(time.Duration)               {}
func (l *listener) Input(_ time.Duration, data []byte) { l.received += len(data) }
func (*listener) Advance(time.Duration)                {}
func (*listener) NextDue() time.Duration               { return sim.Never }
func (*listener) TakeOutput() []byte                   { return nil }

func TestPeersAndCallbacksSeeTheTraffic(t *testing.T) {
	var sent, events int
	robot := transporttest.Must(sim.New(sim.Config{
		Body: isaac(t), Links: []sim.Link{sim.USB, sim.MQTT},
		OnFrame: func(traffic sim.Traffic) { sent += len(traffic.Frame) },
		OnEvent: func(sim.Event) { events++ },
	}))(t)
	var usb, mqtt listener
	sim.NewBench(robot, []sim.Peer{&usb, &mqtt}...).Run(time.Second)
	if usb.received == 0 || mqtt.received == 0 || sent != usb.received+mqtt.received || events == 0 {
		t.Errorf("the peers got %d and %d bytes; the callbacks saw %d bytes and %d events", usb.received, mqtt.received, sent, events)
	}
}

func TestAPipeSaysWhyAReadFailed(t *testing.T) {
	for fault, want := range map[string]error{"{on: head, do: hang}": io.ErrNoProgress, "{on: usb, do: disconnect}": io.ErrClosedPipe} {
		pipe := transporttest.Must(sim.NewPipe(sim.Config{Body: isaac(t)}))(t)
		pipe.Timeout = 3 * time.Second
		transporttest.Must(pipe.Robot.Inject(fault))(t)
		var port io.ReadWriter = pipe
		if _, err := io.ReadAll(port); !errors.Is(err, want) || pipe.Robot.Now() != 3*time.Second {
			t.Errorf("after %s, the error is %v at %v; want %v at 3s", fault, err, pipe.Robot.Now(), want)
		}
	}
}

func TestSeedsOfAScenarioArePlayedSideBySide(t *testing.T) {
	for check, passes := range map[string]bool{"left.command == 0": true, "left.command == 1": false} {
		text := []byte("body: isaac.yaml\nsteps: [wait: 100ms, expect: " + check + "]")
		s := transporttest.Must(scenario.Load("cable.yaml", text, scenario.Options{FS: os.DirFS(".")}))(t)
		var players sync.WaitGroup
		for seed := range uint64(3) {
			players.Go(func() {
				result, err := s.Simulate(s.Plan(seed), scenario.Simulation{})
				if err != nil || (result.Status == scenario.Passed) != passes || (result.Failure == nil) != passes {
					t.Errorf("%s gives %+v, error %v", check, result, err)
				}
			})
		}
		players.Wait()
	}
}

func TestRobotsOfAnArenaAdvanceTogether(t *testing.T) {
	world := transporttest.Must(worlds.Load(nil, "hall.yaml"))(t)
	arena := sim.NewArena(world)
	var benches []*sim.Bench
	for number := range 3 {
		robot := transporttest.Must(sim.New(sim.Config{Body: isaac(t), World: world, Arena: arena, Number: number}))(t)
		benches = append(benches, sim.NewBench(robot, host.New(host.Config{})))
	}
	sim.AdvanceTogether(benches, time.Second)
	if i := slices.IndexFunc(benches, func(b *sim.Bench) bool { return b.Robot.Now() != time.Second }); i >= 0 {
		t.Errorf("robot %d stands at %v", i, benches[i].Robot.Now())
	}
}

func TestThePhysicsRunsAlone(t *testing.T) {
	spec := physics.DefaultSpec()
	motor, _ := physics.ActuatorModel(physics.DCMotor, "n20-50")
	motor.Name, motor.Wheel = "left", physics.LeftWheel
	spec.Actuators = append(spec.Actuators, motor)
	spec.Ideal = true
	robot := physics.New(&spec, physics.DefaultWorld(), nil)
	robot.Command(0, 0.6)
	for range 50 {
		robot.Step()
	}
	if ticks := robot.Ticks(0); ticks <= 0 {
		t.Errorf("the encoder counts %v", ticks)
	}
}
